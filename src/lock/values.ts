import { isRecord, type Json } from '../core/json.js';
import { wordsOf } from '../core/names/meaning.js';
import type { Target } from '../core/target.js';
import { escapeRegex } from '../core/text.js';
import { pathToField } from '../core/values/path.js';
import type { Scope } from '../core/values/scope.js';
import { ifKnown } from '../core/values/scope.js';
import type { Template } from '../core/values/template.js';
import { asTemplate, joinTemplate, namesIn } from '../core/values/template.js';

const ROOTS = ['row', 'item', 'data', 'task', 'vars', 'setup'];
const LONGEST_VALUE = 200;
const LONGEST_LIST = 10;
const EDGE = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{N}]`;

export function referencesIn(target: Target): string[] {
  const names = target.flatMap(({ value, name = '', has = '', matches = '', within = [] }) => [
    ...[value, name, has, matches].flatMap(namesIn),
    ...referencesIn(within),
  ]);
  return [...new Set(names)];
}

function leavesOf(name: string, value: Json | undefined): [string, string][] {
  if (value === undefined || value === null || typeof value === 'boolean') return [];
  if (Array.isArray(value))
    return value.length > LONGEST_LIST
      ? []
      : value.flatMap((each, index) => leavesOf(`${name}[${index}]`, each));
  if (isRecord(value))
    return Object.entries(value).flatMap(([key, each]) => leavesOf(pathToField(name, key), each));
  return [[name, String(value)]];
}

/** Finds a value as a page may spell it: in any case, and in an id or an address with other signs between its words. */
function patternOf(value: string): string {
  const words = wordsOf(value).map(escapeRegex).join(String.raw`[^\p{L}\p{N}]{0,3}`);
  return `(?:(?<!${EDGE})|(?!${EDGE}))${words}(?:(?!${EDGE})|(?<!${EDGE}))`;
}

/** A task's values at one step, to keep them out of the lock and to put them back. */
export class Values {
  /** What the step's target has filled into it, by name. */
  readonly used: Map<string, string>;
  private readonly all: { name: string; text: string }[];

  constructor(
    private readonly scope: Scope,
    written: Target,
    private readonly redact: (text: string) => string,
  ) {
    this.used = new Map(referencesIn(written).map((name) => [name, this.fill(`\${${name}}`) ?? '']));
    const read = (root: string) => (root === 'vars' ? scope.vars : scope.fill(`\${${root}}`));
    const known = (root: string) => ifKnown(() => read(root));
    const others = ROOTS.flatMap((root) => leavesOf(root, known(root)));
    // Any page has a "1" or a "no" in it by chance.
    const distinctive = others.filter(
      ([, text]) => text.length <= LONGEST_VALUE && /\S.+\S|[^\0-\u2e7f]{2}/.test(text),
    );
    this.all = [...this.used, ...distinctive]
      .filter(([, text]) => /[\p{L}\p{N}]/u.test(text))
      .map(([name, text]) => ({ name, text }))
      .sort((a, b) => b.text.length - a.text.length);
  }

  /** The texts that rows are best told apart by. */
  get texts(): string[] {
    return [...this.used.values(), ...this.all.map(({ text }) => text)];
  }

  /** The text with a `${…}` for each value in it; undefined if it holds a secret. */
  template(text: string): Template | undefined {
    if (this.redact(text) !== text) return undefined;
    const plain = text.normalize('NFKC');
    const lower = plain.toLowerCase();
    const present = this.all.filter((each) => lower.includes(wordsOf(each.text)[0] ?? ''));
    if (present.length === 0) return asTemplate(text);
    const pieces = plain.split(
      new RegExp(present.map((each) => `(${patternOf(each.text)})`).join('|'), 'iu'),
    );
    const parts = pieces.map((piece, index) => {
      const value = present[(index % (present.length + 1)) - 1];
      return piece === undefined ? '' : (value ?? piece);
    });
    const template = joinTemplate(parts);
    return this.fill(template) === undefined ? undefined : template;
  }

  /** Undefined if the template names a value that this task lacks. */
  fill(template: Template): string | undefined {
    return template.includes('${secrets.') ? undefined : ifKnown(() => this.scope.text(template));
  }
}
