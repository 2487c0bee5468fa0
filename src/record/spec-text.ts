// Writes steps as the YAML of a spec, with a secret's name wherever a password was.
import { Document, isMap, isNode, isScalar, isSeq, visit } from 'yaml';
import { isRecord, type Json, type JsonObject } from '../core/json.js';
import { Redactor } from '../core/secrets/redactor.js';
import { type Target, writeTarget } from '../core/target.js';
import { escapeRegex } from '../core/text.js';
import { joinTemplate } from '../core/values/template.js';

/** A spec whose texts are plain: a `${` in one is no variable. */
export interface DraftSpec {
  /** Comment lines for the top of the file. */
  remarks: string[];
  head: JsonObject;
  steps: DraftStep[];
  accept: JsonObject[];
}

export interface DraftStep {
  written: Json;
  remark?: string;
}

export function written(target: Target): Json {
  const [only, ...rest] = writeTarget(target) as Json[];
  return rest.length > 0 ? [only as Json, ...rest] : (only ?? '');
}

export class Passwords {
  private readonly names = new Map<string, string>();
  private readonly redactor = new Redactor();

  /** `field` is what its field is called. The same password keeps its first name. */
  add(password: string, field: string): void {
    if (password.trim() === '' || this.names.has(password)) return;
    const words =
      field
        .toUpperCase()
        .match(/[A-Z]+/g)
        ?.slice(0, 3)
        .join('_') || 'PASSWORD';
    // A name such as USER or PWD would get the shell's own variable.
    const stem = words.includes('PASSWORD') ? words : `${words}_PASSWORD`;
    const count = [...this.names.values()].filter((name) => name.replace(/_\d+$/, '') === stem).length;
    this.names.set(password, count > 0 ? `${stem}_${count + 1}` : stem);
    this.redactor.add(password);
  }

  get secrets(): string[] {
    return [...this.names.values()];
  }

  /** A password such as `admin` is also a word of the site, and counts only where it is all that was typed. */
  areIn(text: string): boolean {
    return this.redactor.data(text) !== text;
  }

  template(text: string, isTyped: boolean): string {
    const reference = (password: string) => ({ name: `secrets.${this.names.get(password)}` });
    if (isTyped && this.names.has(text)) return joinTemplate([reference(text)]);
    if (!this.areIn(text)) return joinTemplate([text]);
    const spellings = new Map(
      [...this.names.keys()].flatMap((each) => [each, encodeURIComponent(each)].map((form) => [form, each])),
    );
    const longestFirst = [...spellings.keys()].sort((a, b) => b.length - a.length);
    const parts = text.split(new RegExp(`(${longestFirst.map(escapeRegex).join('|')})`));
    return joinTemplate(
      parts.map((part, index) =>
        index % 2 ? reference(spellings.get(part) ?? '') : this.redactor.data(part),
      ),
    );
  }

  hide(value: Json, key = ''): Json {
    if (typeof value === 'string') return this.template(value, key === 'with' || key === 'answer');
    if (Array.isArray(value)) return value.map((item) => this.hide(item, key));
    if (!isRecord(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, this.hide(item, name)]));
  }
}

const comment = (lines: string[]) => lines.map((line) => ` ${line.replace(/\s+/g, ' ')}`).join('\n');

export function specText({ remarks, head, steps, accept }: DraftSpec, passwords: Passwords): string {
  const { secrets } = passwords;
  const body = passwords.hide({
    ...(steps.length > 0 && { steps: steps.map((step) => step.written) }),
    ...(accept.length > 0 && { accept }),
  }) as JsonObject;
  const spec = { ...(passwords.hide(head) as JsonObject), ...(secrets.length > 0 && { secrets }), ...body };
  const document = new Document(spec, { aliasDuplicateObjects: false });
  // Each key of a step goes on one line, but for the fields of an `extract`.
  visit(document, {
    Collection(_, node, path) {
      const keys = path.flatMap((each) =>
        'key' in each && isScalar(each.key) ? String(each.key.value) : [],
      );
      const isBlock =
        keys.at(-1) === 'extract' || keys.at(-1) === 'fields' || (isMap(node) && node.has('fields'));
      node.flow = !isBlock && (keys.length > 1 || keys[0] === 'secrets');
    },
  });
  const list = document.get('steps');
  for (const [index, node] of (isSeq(list) ? list.items : []).entries()) {
    const remark = steps[index]?.remark;
    if (remark && isNode(node)) node.commentBefore = comment([passwords.template(remark, false)]);
  }
  if (remarks.length > 0)
    document.commentBefore = comment(remarks.map((each) => passwords.template(each, false)));
  return document.toString({ lineWidth: 0 });
}
