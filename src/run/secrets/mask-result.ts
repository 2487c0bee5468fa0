import { isRecord, type Json, mapText } from '../../core/json.js';
import type { Redactor } from '../../core/secrets/redactor.js';

/** taskrun's own words, which readers and tools rely on. A secret such as `error` must not change them. */
const STRUCTURE = new Set([
  'type',
  'status',
  'code',
  'via',
  'phase',
  'moment',
  'kind',
  'id',
  'taskId',
  'spec',
  'at',
  'path',
  'startedAt',
]);

/** A copy of an event or a result that is safe to write. */
export function mask<T>(value: T, redactor: Redactor): T {
  if (typeof value === 'string') return redactor.message(value) as T;
  if (Array.isArray(value)) return value.map((item) => mask(item, redactor)) as T;
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => {
    // `output` too, because masking a common word would garble file names.
    if (key === 'data' || key === 'output') return [key, maskData(item, redactor)];
    // A row's columns may be called anything.
    if (key === 'row') return [key, mapText(item, (text) => redactor.text(text))];
    return [key, STRUCTURE.has(key) ? item : mask(item, redactor)];
  });
  return Object.fromEntries(entries);
}

/** A table's headers come from the page, so keys are masked too. */
function maskData(value: Json, redactor: Redactor): Json {
  if (Array.isArray(value)) return value.map((item) => maskData(item, redactor));
  if (isRecord(value)) {
    const entries = Object.entries(value).map(([key, item]) => [
      redactor.data(key),
      maskData(item, redactor),
    ]);
    return Object.fromEntries(entries);
  }
  const masked = redactor.data(String(value));
  return masked === String(value) ? value : masked;
}
