// Which deliveries a text on the page came from. Going by content, not by timing, it holds on a busy machine.
import type { Delivery } from './traffic.js';
import { lettersOf } from './transcript.js';

const SAMPLE_LENGTH = 8;
const MOST_SAMPLES = 200;

/** Short runs of letters from all over the text. */
export function samplesOf(text: string): string[] {
  const letters = lettersOf(text);
  if (letters.length <= SAMPLE_LENGTH) return letters ? [letters] : [];
  const last = letters.length - SAMPLE_LENGTH;
  const count = Math.min(MOST_SAMPLES, last + 1);
  const starts = Array.from({ length: count }, (_, index) => Math.round((index * last) / (count - 1)));
  return [...new Set(starts.map((start) => letters.slice(start, start + SAMPLE_LENGTH)))];
}

export function samplesIn({ texts }: Pick<Delivery, 'texts'>, samples: string[]): string[] {
  return samples.filter((sample) => texts.some((text) => text.includes(sample)));
}

/** Whether the delivery's text goes on where the page's stops, as it does while a typewriter catches up. */
export function goesFurther({ texts }: Delivery, shown: string): boolean {
  const end = lettersOf(shown).slice(-SAMPLE_LENGTH);
  return texts.some((text) => text.includes(end)) && !texts.some((text) => text.endsWith(end));
}
