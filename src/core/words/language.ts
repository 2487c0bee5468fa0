import type { en, enInPage } from './en.js';

/**
 * A list is one of alternatives. Flags are not kept: matching ignores case. Each language writes its own word
 * boundaries, because `\b` does not work beside letters outside ASCII.
 */
export type Patterns<Name extends string> = Partial<Record<Name, RegExp | RegExp[]>>;

export type Entry = keyof typeof en.patterns;
export type PageEntry = keyof typeof enInPage.patterns;

export interface Language {
  patterns: Patterns<Entry>;
  actions?: Partial<typeof en.actions>;
}

export interface PageLanguage {
  patterns: Patterns<PageEntry>;
  synonyms?: string[];
}
