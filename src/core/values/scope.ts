import { TaskError } from '../errors.js';
import { type Json, type JsonObject, mapText } from '../json.js';
import { DAY_MS } from './duration.js';
import { hasWildcard, lookUp, parsePath } from './path.js';
import type { Template } from './template.js';
import { dayOffset, namesIn, parseTemplate, type Reference } from './template.js';

interface TaskValues {
  id: string;
  secrets: Record<string, string>;
  row?: JsonObject;
  /** What the run's `setup` saved. */
  setup?: JsonObject;
  /** An ISO date, fixed when the task starts. */
  today: string;
}

interface Bindings {
  task: TaskValues;
  /** Lazy, because one var may use another. */
  vars: Map<string, () => Json>;
  /** Outermost first. Steps write to the last. */
  data: JsonObject[];
  item?: Json;
  /** Texts that stand in for the values of these names. */
  texts?: Map<string, string>;
  /** Which of `item` and `vars.NAME` hold something that was read from a page. */
  fromPage?: Record<string, (roots: string[]) => boolean>;
}

/** The values that `${…}` can name at one point of a task. */
export class Scope {
  private constructor(private readonly bindings: Bindings) {}

  static forTask(task: TaskValues, vars: JsonObject): Scope {
    return new Scope({ task, vars: new Map(), data: [{}] }).withVars({}, vars);
  }

  get today(): string {
    return this.bindings.task.today;
  }

  get row(): JsonObject | undefined {
    return this.bindings.task.row;
  }

  get setup(): JsonObject | undefined {
    return this.bindings.task.setup;
  }

  get data(): JsonObject {
    return Object.assign({}, ...this.bindings.data);
  }

  get vars(): JsonObject {
    return Object.fromEntries([...this.bindings.vars].map(([name, read]) => [name, read()]));
  }

  get item(): Json | undefined {
    return this.bindings.item;
  }

  save(name: string, value: Json): void {
    Object.assign(this.bindings.data.at(-1) ?? {}, { [name]: value });
  }

  /** Whether these templates draw on `roots`, which hold a page's text, through any loops and sub-flows. */
  isFromPage(value: Json, roots: string[]): boolean {
    const names: string[] = [];
    mapText(value, (template) => names.push(...namesIn(template)));
    return names.some((name) => {
      const [root, key] = parsePath(name) ?? [];
      return (
        // What `setup` saved is data too, and may come from a page.
        roots.includes(root === 'setup' ? 'data' : String(root)) ||
        this.bindings.fromPage?.[root === 'vars' ? `vars.${String(key)}` : String(root)]?.(roots)
      );
    });
  }

  /** `source` is the list, as it was written, that the item is one of. */
  withItem(item: Json, source: Json): Scope {
    const fromPage = { ...this.bindings.fromPage, item: (roots: string[]) => this.isFromPage(source, roots) };
    return new Scope({ ...this.bindings, item, fromPage });
  }

  withTexts(texts: Map<string, string>): Scope {
    return new Scope({ ...this.bindings, texts });
  }

  /** A scope whose steps save into `record`, and still see what was saved before. */
  savingInto(record: JsonObject): Scope {
    return new Scope({ ...this.bindings, data: [...this.bindings.data, record] });
  }

  /** `passed` is filled in here and wins. `defaults` are filled in the new scope, and lose to existing vars. */
  withVars(passed: JsonObject, defaults: JsonObject): Scope {
    const vars = new Map<string, () => Json>();
    const fromPage = { ...this.bindings.fromPage };
    const inner = new Scope({ ...this.bindings, vars, fromPage });
    for (const [name, value] of Object.entries(defaults))
      fromPage[`vars.${name}`] ??= (roots) => inner.isFromPage(value, roots);
    for (const [name, value] of Object.entries(passed))
      fromPage[`vars.${name}`] = (roots) => this.isFromPage(value, roots);
    for (const [name, value] of Object.entries(defaults)) vars.set(name, () => inner.fill(value));
    for (const [name, read] of this.bindings.vars) vars.set(name, read);
    for (const [name, value] of Object.entries(this.fill(passed) as JsonObject)) vars.set(name, () => value);
    return inner;
  }

  /** Fills in every template in a value. One that is a single `${…}` keeps its value's type. */
  fill(value: Json): Json {
    return mapText(value, (template) => {
      const [only, ...rest] = parseTemplate(template);
      return typeof only === 'object' && rest.length === 0 ? this.resolve(only) : this.text(template);
    });
  }

  /** `encode` keeps a value from being read as syntax, given the text before it. */
  text(template: Template, encode?: (value: string, before: string, name: string) => string): string {
    return parseTemplate(template).reduce<string>((before, part) => {
      if (typeof part === 'string') return before + part;
      const value = this.textOf(part);
      return before + (encode ? encode(value, before, part.name) : value);
    }, '');
  }

  /** For names in reports: secrets, and values that are not there yet, stay as written. */
  label(template: Template): string {
    const parts = parseTemplate(template).map((part) => {
      if (typeof part === 'string') return part;
      const value = part.name.startsWith('secrets.') ? undefined : this.find(part.name);
      return value === undefined || typeof value === 'object' ? `\${${part.name}}` : String(value);
    });
    return parts.join('');
  }

  private textOf(reference: Reference): string {
    const value = this.resolve(reference);
    if (value === null)
      throw new TaskError('BAD_VALUE', `\${${reference.name}} is empty: nothing was found for it.`);
    return typeof value === 'object' ? JSON.stringify(value) : String(value);
  }

  private resolve({ name }: Reference): Json {
    const value = this.bindings.texts?.get(name) ?? this.find(name);
    if (value === undefined) throw new TaskError('BAD_VALUE', `\${${name}} has no value at this point.`);
    return value;
  }

  private find(name: string): Json | undefined {
    const { task, vars, item } = this.bindings;
    const offset = dayOffset(name);
    if (offset !== undefined)
      return new Date(Date.parse(task.today) + offset * DAY_MS).toISOString().slice(0, 10);

    const [root, key] = parsePath(name) ?? [];
    const readVar = root === 'vars' && typeof key === 'string' ? vars.get(key) : undefined;
    const values: JsonObject = {
      task: { id: task.id },
      secrets: task.secrets,
      row: task.row ?? {},
      setup: task.setup ?? {},
      data: this.data,
      ...(item !== undefined && { item }),
      ...(readVar && { vars: { [String(key)]: readVar() } }),
    };
    const found = lookUp(values, name).map(({ value }) => value);
    if (found.includes(undefined)) return undefined;
    return hasWildcard(name) ? (found as Json[]) : found[0];
  }
}

/** Undefined for a value that only a running task has. */
export function ifKnown<T>(fill: () => T): T | undefined {
  try {
    return fill();
  } catch (error) {
    if (error instanceof TaskError) return undefined;
    throw error;
  }
}
