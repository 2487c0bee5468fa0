import { UsageError } from '../core/errors.js';
import type { Spec } from '../core/spec.js';
import type { ProjectOptions } from './options.js';
import { code, listed, sentences } from './wording.js';

type Filters = Pick<ProjectOptions, 'tags' | 'grep'>;

export function isSelected(spec: Spec, { tags = [], grep }: Filters): boolean {
  if (tags.length && !tags.some((tag) => spec.tags.includes(tag))) return false;
  return grep === undefined || [spec.name, spec.path].some((text) => matches(text, grep));
}

/** As typed or as a regular expression, so that `Pay (card)` finds the spec of that name. */
function matches(text: string, grep: string): boolean {
  if (text.toLowerCase().includes(grep.toLowerCase())) return true;
  try {
    return new RegExp(grep, 'i').test(text);
  } catch {
    return false;
  }
}

export function nothingSelected(specs: Spec[], { tags = [], grep }: Filters): UsageError {
  const filters = [...tags.map((tag) => `--tag ${tag}`), ...(grep === undefined ? [] : [`--grep ${grep}`])];
  const known = [...new Set(specs.flatMap((spec) => spec.tags))].sort();
  const inUse = known.length ? `The tags in use are ${listed(known, 'and')}.` : 'None of them has `tags`.';
  return new UsageError(sentences(`No spec matches ${code(filters.join(' '))}.`, tags.length > 0 && inUse));
}
