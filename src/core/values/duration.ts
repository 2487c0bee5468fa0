export const DAY_MS = 86_400_000;

const MS_PER_UNIT = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };
const PART = String.raw`(\d+(?:\.\d+)?) ?(ms|s|m|h)`;

/** A unit is required: a bare `5` could mean seconds or milliseconds. */
export const DURATION_PATTERN = `^(?:${PART} ?)+$`;

export const LONGEST_DURATION = 24 * MS_PER_UNIT.h;

/** Milliseconds in text such as `500ms` or `1m 30s`. */
export function parseDuration(text: string): number | undefined {
  if (!new RegExp(DURATION_PATTERN).test(text)) return undefined;
  let total = 0;
  for (const [, amount, unit] of text.matchAll(new RegExp(PART, 'g'))) {
    total += Number(amount) * MS_PER_UNIT[unit as keyof typeof MS_PER_UNIT];
  }
  return Math.round(total);
}

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)}ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))}s`;
  const seconds = Math.round(ms / 1000);
  const minutes = `${Math.floor(seconds / 60)}m`;
  return seconds % 60 ? `${minutes} ${seconds % 60}s` : minutes;
}
