// Tells whether a check may read a value that is masked, or that the run did not keep.
import { scopeOf } from '../audit/data-checks.js';
import { columnKey } from '../core/batch.js';
import { isRecord, type Json, type JsonObject, mapText } from '../core/json.js';
import type { TaskResult } from '../core/results.js';
import { MASK } from '../core/secrets/redactor.js';
import type { Spec } from '../core/spec.js';
import type { Check } from '../core/step.js';
import { ifKnown, type Scope } from '../core/values/scope.js';

const WORD = /[\p{L}\d_]/u;
/** JSONata that can reach a value without naming it: `$`, `$$`, a wildcard, a parent, a call on the context. */
const READS_ANYTHING =
  /\$(?![\p{L}_])|(?:^|[.(,[{=<>&?:+-]|\b(?:and|or|in))\s*[*%]|\(\s*\)|\$(?:eval|each|sift|lookup)\b/u;
const READS_CLOCK = /\$(?:now|millis|random)\b/;

export class UnknownValues {
  private readonly setupNames: string[];
  private readonly usesToday: boolean;

  constructor(private readonly spec: Spec) {
    const text = JSON.stringify([spec.vars, spec.steps, spec.accept, spec.failIf]);
    this.setupNames = [...text.matchAll(/\$\{?\s*setup\.([\p{L}\d_-]+)/gu)].map(([, name = '']) => name);
    this.usesToday = /\$\{?\s*today\b/.test(text);
  }

  /** The task's scope, with the mask for each value that the spec names and the result lacks. */
  scopeOf(result: TaskResult, data: JsonObject): Scope {
    const { id = MASK, today = '2000-01-01', setup } = result.values ?? {};
    const cells = new Map(Object.entries(result.row ?? {}).map(([name, cell]) => [columnKey(name), cell]));
    const used = this.spec.rows?.columns.map(({ name }) => [
      name,
      cells.has(columnKey(name)) ? cells.get(columnKey(name)) : MASK,
    ]);
    const row = result.row && { ...result.row, ...Object.fromEntries(used ?? []) };
    const unkept = Object.fromEntries(this.setupNames.map((name) => [name, MASK]));
    return scopeOf(
      this.spec,
      { ...result, row, values: { id, today, setup: { ...unkept, ...setup } } },
      data,
    );
  }

  areReadBy({ kind, args }: Check, scope: Scope, { values }: TaskResult): boolean {
    const texts: string[] = [];
    mapText(JSON.parse(JSON.stringify(args)), (text) => texts.push(text));
    const text = texts.join('\n');
    const isExpression = kind === 'that';
    if (isExpression && READS_CLOCK.test(text)) return true;
    if (!values && this.usesToday && /\$\{?\s*(?:today|vars)\b/.test(text)) return true;

    const { data, row = null, setup = null, item = null } = scope;
    const varNames = [...text.matchAll(/\bvars\.([\p{L}\d_-]+)/gu)].map(([, name]) => name);
    const vars =
      ifKnown(() => scope.vars) ??
      Object.fromEntries(
        varNames.map((name) => [name, ifKnown(() => scope.fill(`\${vars.${name}}`)) ?? MASK]),
      );
    const named = { data, row, setup, item, vars, secrets: MASK, task: { id: values?.id ?? MASK } };
    if (isExpression && READS_ANYTHING.test(text) && hasMask(data)) return true;
    return (
      namesMask(text, data, (before) => !WORD.test(before.at(-1) ?? '')) ||
      namesMask(text, named, (before) => /\$(?:\{\s*)?$/.test(before))
    );
  }
}

const hasMask = (value: Json) => JSON.stringify(value).includes(MASK);
const startsWithName = (text: string, name: string) =>
  text.startsWith(name) && !WORD.test(text[name.length] ?? '');

/** Whether a path in the text starts at one of `roots`, and leads to a value with the mask in it. */
function namesMask(text: string, roots: JsonObject, mayStart: (before: string) => boolean): boolean {
  return Object.entries(roots).some(([name, value]) => {
    for (let at = text.indexOf(name); name && at >= 0; at = text.indexOf(name, at + 1)) {
      const isNamed = mayStart(text.slice(0, at)) && startsWithName(text.slice(at), name);
      if (isNamed && leadsToMask(text.slice(at + name.length), value)) return true;
    }
    return false;
  });
}

/** Follows `.name` as far as it can. Anything in the value where it stops may be read. */
function leadsToMask(rest: string, value: Json): boolean {
  if (Array.isArray(value))
    return value.some((item) => leadsToMask(rest.replace(/^\[(?:\*|-?\d*)\]/, ''), item));
  const next = isRecord(value)
    ? Object.entries(value).filter(([name]) => startsWithName(rest, `.${name}`))
    : [];
  const [only, ...others] = next;
  const after = only && rest.slice(only[0].length + 1);
  // After a space or a hyphen, the name may go on into one that was masked.
  if (!only || others.length > 0 || /^(?:-| [\p{L}\d])/u.test(after ?? '')) return hasMask(value);
  return leadsToMask(after ?? '', only[1]);
}
