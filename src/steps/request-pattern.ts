// `[METHOD ]ADDRESS` in a step, where it may hold values.
import { TaskError } from '../core/errors.js';
import { type RequestPattern, readPattern } from '../core/requests/pattern.js';
import { refine, text } from '../core/shape.js';
import { quoted } from '../core/text.js';
import type { Scope } from '../core/values/scope.js';
import type { Template } from '../core/values/template.js';

const ADVICE = 'Write a path or a whole URL, with or without its method, as in `PUT /api/orders/*`.';

export const requestTemplate = refine(text, (written) =>
  readPattern(written.replace(/\$\{[^{}]*\}/g, '*')) ? undefined : ADVICE,
);

export function patternIn(template: Template, scope: Scope): RequestPattern {
  const written = scope.text(template);
  const pattern = readPattern(written);
  if (!pattern) throw new TaskError('BAD_VALUE', `${quoted(written)} names no request. ${ADVICE}`);
  return pattern;
}
