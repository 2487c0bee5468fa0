import type { Check } from '../core/step.js';
import { citations } from './citations/index.js';
import type { CheckDefinition } from './definition.js';
import { element } from './element.js';
import { field } from './field.js';
import { notSee, see, title } from './see.js';
import { looksLike } from './snapshots/looks-like.js';
import { that } from './that.js';
import { url } from './url.js';
import { verify } from './verify.js';

export const CHECKS: CheckDefinition[] = [
  see,
  notSee,
  title,
  url,
  field,
  element,
  citations,
  that,
  looksLike,
  verify,
];

export function checkDefinition({ kind, args }: Check): CheckDefinition {
  const definition = CHECKS.find(({ key }) => key === kind);
  if (!definition) throw new Error(`There is no check called ${kind}.`);
  return definition.asksModel?.(args) ? { ...definition, reads: 'model' } : definition;
}
