// How calls to the injected script, and their results, are written as text. It is JSON that keeps `undefined`
// and numbers that are not finite. It is many times faster than Playwright's own format.

// Taken before a page can replace them.
const { parse, stringify } = JSON;

/** The key of an object that stands for another value. No data has it. */
const TAG = '\0';

const isPlain = (value: object) => Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;

/** Objects of a class, such as element handles, are left out of the text and added to `attached`, if it is given. */
export function encodeMessage(message: unknown, attached?: unknown[]): string {
  return stringify(message, function (this: Record<string, unknown>, key, converted) {
    // Some old libraries give every array a `toJSON`.
    const value = this[key];
    if (value === undefined || (typeof value === 'number' && !Number.isFinite(value)))
      return { [TAG]: String(value) };
    if (typeof value !== 'object' || value === null || isPlain(value)) return value;
    return attached ? { [TAG]: attached.push(value) - 1 } : converted;
  });
}

export function decodeMessage(text: string, attached: unknown[] = []): unknown {
  const restore = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    const parts = value as Record<string, unknown>;
    const tag = parts[TAG];
    if (typeof tag === 'number') return attached[tag];
    if (typeof tag === 'string') return tag === 'undefined' ? undefined : Number(tag);
    for (const key of Object.keys(parts)) parts[key] = restore(parts[key]);
    return parts;
  };
  return restore(parse(text));
}
