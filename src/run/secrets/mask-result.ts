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
  'hook',
  'id',
  'taskId',
  'spec',
  'at',
  'path',
  'startedAt',
]);

/** A copy of an event or a result that is safe to write. It may share its `data` with the original. */
export function mask<T>(value: T, redactor: Redactor): T {
  if (typeof value === 'string') return redactor.message(value) as T;
  if (Array.isArray(value)) return value.map((item) => mask(item, redactor)) as T;
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).map(([key, item]) => {
    // `output` too, because masking a common word would garble file names.
    if (key === 'data' || key === 'setup' || key === 'output') return [key, maskData(item, redactor)];
    // A row's columns may be called anything.
    if (key === 'row') return [key, mapText(item, (text) => redactor.text(text))];
    return [key, STRUCTURE.has(key) ? item : mask(item, redactor)];
  });
  return Object.fromEntries(entries);
}

/** Data can be a whole download, so it is copied only where it holds a secret. */
function maskData(data: Json, redactor: Redactor): Json {
  if (redactor.isEmpty) return data;
  // A table's headers come from the page, so keys are masked too. Every record repeats them.
  const keys = new Map<string, string>();
  const maskKey = (key: string) => keys.get(key) ?? keys.set(key, redactor.data(key)).get(key);
  const maskValue = (value: Json): Json => {
    if (Array.isArray(value)) {
      const items = value.map(maskValue);
      return items.every((item, index) => item === value[index]) ? value : items;
    }
    if (isRecord(value)) {
      const names = Object.keys(value);
      const items = Object.values(value).map(maskValue);
      const isSame = names.every((name, index) => maskKey(name) === name && items[index] === value[name]);
      return isSame ? value : Object.fromEntries(names.map((name, index) => [maskKey(name), items[index]]));
    }
    const masked = redactor.data(String(value));
    return masked === String(value) ? value : masked;
  };
  return maskValue(data);
}
