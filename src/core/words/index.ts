// Joins the languages. To add one, write its file and list it here.

import { de, deInPage } from './de.js';
import { en, enInPage } from './en.js';
import { es, esInPage } from './es.js';
import { fr, frInPage } from './fr.js';
import { it } from './it.js';
import { ja } from './ja.js';
import { ko, koInPage } from './ko.js';
import type { Entry, Language, PageEntry, PageLanguage, Patterns } from './language.js';
import { nl } from './nl.js';
import { pt } from './pt.js';
import { ru } from './ru.js';
import { zh, zhInPage } from './zh.js';

export const LANGUAGES: Language[] = [en, de, fr, es, pt, it, nl, ru, zh, ja, ko];
/** Listed apart, so that the page script's bundle leaves the other words out. */
export const PAGE_LANGUAGES: PageLanguage[] = [enInPage, deInPage, frInPage, esInPage, zhInPage, koInPage];

/** Matches text in all languages at once. An expression is built when it is first used. */
class Vocabulary<Name extends string> {
  private readonly anywhere: Partial<Record<Name, RegExp>> = {};
  private readonly whole: Partial<Record<Name, RegExp>> = {};

  constructor(private readonly languages: { patterns: Patterns<Name> }[]) {}

  /** The entry as one group, to build a larger expression with. */
  pattern(name: Name): string {
    const all = this.languages.flatMap(({ patterns }): RegExp | RegExp[] => patterns[name] ?? []);
    return `(?:${[...new Set(all.map(({ source }) => source))].join('|')})`;
  }

  /** Whether the entry is found anywhere in the text. */
  has(name: Name, text: string): boolean {
    this.anywhere[name] ??= new RegExp(this.pattern(name), 'i');
    return this.anywhere[name].test(text);
  }

  /** Whether the entry is the whole text. */
  is(name: Name, text: string): boolean {
    this.whole[name] ??= new RegExp(`^${this.pattern(name)}$`, 'i');
    return this.whole[name].test(text);
  }
}

export const vocabulary = /* @__PURE__ */ new Vocabulary<Entry>(LANGUAGES);
export const pageVocabulary = /* @__PURE__ */ new Vocabulary<PageEntry>(PAGE_LANGUAGES);
