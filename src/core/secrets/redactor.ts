import { readingsOf } from './readings.js';
import type { Span } from './rewritten.js';
import { type Find, SecretSet } from './secret-set.js';

export const MASK = '[secret]';

/** Whatever is told of secrets. */
export interface Keeper {
  add(secret: string): unknown;
}

/** The secrets of the run that a task is part of. */
export interface SharedSecrets {
  readonly sets: readonly SecretSet[];
  /** A task has come to know one. */
  learn(secret: string): void;
}

function mergedSpans(text: string, finds: Find[]): Span[] {
  // Masking twice changes nothing.
  const isInMask = ([start, end]: Span) =>
    text.slice(Math.max(0, end - MASK.length), start + MASK.length).includes(MASK) &&
    end - start <= MASK.length;
  const found = finds.map(({ span }) => span).filter((span) => !isInMask(span));
  const merged: Span[] = [];
  for (const [start, end] of found.sort(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

function masked(text: string, finds: Find[]): string {
  if (finds.length === 0) return text;
  const spans = mergedSpans(text, finds);
  const kept = spans.map(([start], index) => text.slice(spans[index - 1]?.[1] ?? 0, start));
  return [...kept, text.slice(spans.at(-1)?.[1] ?? 0)].join(MASK);
}

/** Masks secrets, however they are spelt, in text that is about to be written or sent. */
export class Redactor {
  private readonly own = new SecretSet();

  constructor(private readonly shared?: SharedSecrets) {}

  get isEmpty(): boolean {
    return this.sets.length === 0;
  }

  /** Whether it was given any itself, as a task with credentials is. */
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

  /** For what is only written, where even another task's everyday word is masked. */
  message(text: string): string {
    return masked(text, this.find(text, this.sets));
  }

  /** For extracted data, where masking an everyday word would garble what the user came for. */
  data(text: string): string {
    return masked(text, this.find(text, []));
  }

  private get sets(): SecretSet[] {
    return [this.own, ...(this.shared?.sets ?? [])].filter(({ size }) => size > 0);
  }

  private find(text: string, withEverydayWords: SecretSet[]): Find[] {
    const { sets } = this;
    if (sets.length === 0) return [];
    return readingsOf(text).flatMap((reading) =>
      sets.flatMap((set) =>
        set.find(reading).filter((find) => !find.isEveryday || withEverydayWords.includes(set)),
      ),
    );
  }
}
