import { decodingsOf } from './decodings.js';
import type { Span } from './mapped-text.js';
import { type Match, SecretSet } from './secret-set.js';

export const MASK = '[secret]';

/** Anything that collects secrets. */
export interface SecretCollector {
  add(secret: string): unknown;
}

/** The secrets of the run that a task is part of. */
export interface SharedSecrets {
  readonly sets: readonly SecretSet[];
  /** Adds a secret that a task found. */
  learn(secret: string): void;
}

function mergedSpans(text: string, matches: Match[]): Span[] {
  // Masking twice changes nothing.
  const isInMask = ([start, end]: Span) =>
    text.slice(Math.max(0, end - MASK.length), start + MASK.length).includes(MASK) &&
    end - start <= MASK.length;
  const found = matches.map(({ span }) => span).filter((span) => !isInMask(span));
  const merged: Span[] = [];
  for (const [start, end] of found.sort(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

function masked(text: string, matches: Match[]): string {
  if (matches.length === 0) return text;
  const spans = mergedSpans(text, matches);
  const kept = spans.map(([start], index) => text.slice(spans[index - 1]?.[1] ?? 0, start));
  return [...kept, text.slice(spans.at(-1)?.[1] ?? 0)].join(MASK);
}

/** Masks secrets, in any encoding, in text that is about to be written or sent. */
export class Redactor {
  private readonly own = new SecretSet();

  constructor(private readonly shared?: SharedSecrets) {}

  get isEmpty(): boolean {
    return this.sets.length === 0;
  }

  /** How many secrets it knows. The number only grows. */
  get size(): number {
    return this.sets.reduce((sum, { size }) => sum + size, 0);
  }

  /** Whether it has secrets of its own, as a task with credentials does. */
  get hasOwn(): boolean {
    return this.own.size > 0;
  }

  add(secret: string): void {
    if (secret.trim() === '' || secret.includes(MASK) || this.own.has(secret)) return;
    this.own.add(secret);
    this.shared?.learn(secret);
  }

  /** Where the text holds secrets, in order. */
  spans(text: string): Span[] {
    return mergedSpans(text, this.find(text, [this.own]));
  }

  /** For what the task works with. Another task's password `admin` must not hide the Admin link from this one. */
  text(text: string): string {
    return masked(text, this.find(text, [this.own]));
  }

  /** For text that is only reported. It masks even another task's secret that is a common word. */
  message(text: string): string {
    return masked(text, this.find(text, this.sets));
  }

  /** For extracted data, where masking a common word would garble the result. */
  data(text: string): string {
    return masked(text, this.find(text, []));
  }

  private get sets(): SecretSet[] {
    return [this.own, ...(this.shared?.sets ?? [])].filter(({ size }) => size > 0);
  }

  private find(text: string, withCommonWords: SecretSet[]): Match[] {
    const { sets } = this;
    if (sets.length === 0) return [];
    return decodingsOf(text).flatMap((decoded) =>
      sets.flatMap((set) =>
        set.find(decoded).filter((find) => !find.isCommon || withCommonWords.includes(set)),
      ),
    );
  }
}
