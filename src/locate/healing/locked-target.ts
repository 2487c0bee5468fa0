import { unlessGone } from '../../browser/page/errors.js';
import type { ElementSnapshot } from '../../core/fingerprint.js';
import type { Target } from '../../core/target.js';
import { readTarget, writeTarget } from '../../core/target.js';
import { hasWords } from '../../core/text.js';
import { renderTarget } from '../../core/values/render.js';
import { hasValues } from '../../core/values/template.js';
import {
  filled,
  fingerprintOf,
  reconcile,
  referencesIn,
  type StoredTarget,
  sharedBy,
  Values,
  type Wanted,
} from '../../lock/index.js';
import type { Search } from '../find-element.js';
import { entriesThatFind, generateTarget, templatedEntry } from '../generate-target.js';
import type { Chosen, HealingContext } from './context.js';

/** What the lock knows of one step's element, and what this run of the step has to add. */
export class LockedTarget {
  readonly values: Values;
  private learned?: StoredTarget;

  constructor(private readonly context: HealingContext) {
    this.values = new Values(context.scope, context.written, context.redact);
  }

  /** What an optional step finds is there by chance, so the lock has nothing on it. */
  get entry(): StoredTarget | undefined {
    const { isOptional, lock, key } = this.context;
    return isOptional ? undefined : (this.learned ?? lock.recall('targets', key));
  }

  get wanted(): Wanted | undefined {
    const print = this.entry?.element && filled(this.entry.element, this.values);
    const isTasksRow = this.entry?.element?.row?.some(hasValues) ?? false;
    return print && { print, values: [...this.values.used.values()], isTasksRow };
  }

  /** The locked target, with this task's values in it. */
  get found(): Target {
    return renderTarget(this.fillable(readTarget(this.entry?.found ?? [])), this.context.scope);
  }

  /** The element was found by the step's own target, or else by the locked one. */
  noteFound(snapshot: ElementSnapshot, byLock: boolean): void {
    const { found, by, element } = this.entry ?? {};
    const stored = byLock || !found ? element : undefined;
    const print = reconcile(stored, fingerprintOf(snapshot, this.values));
    this.learned = { step: this.step, ...(byLock && { found, by }), element: print };
  }

  /** Gives a target that finds the chosen element now, if there is one that can be locked. */
  async chose({ element, snapshot, by, isLockable }: Chosen, search: Search): Promise<Target> {
    const found = isLockable ? await this.lockable(element, snapshot, search) : [];
    const print = fingerprintOf(snapshot, this.values);
    const { step } = this;
    if (found.length > 0) this.learned = { step, found: writeTarget(found), by, element: print };
    else if (this.entry?.element && !this.entry.found) this.learned = this.entry;
    else this.learned = by === 'model' ? { step, by: 'model, each run' } : { step, element: print };
    return renderTarget(found, this.context.scope);
  }

  /** Only once the step has passed. */
  keep(): void {
    const { lock, key, isOptional, redact } = this.context;
    if (!this.learned || isOptional) return;
    // What the step typed into a password field has become a secret since the element's snapshot was taken.
    const { element, found, by } = this.learned;
    const isClean = redact(JSON.stringify(found ?? [])) === JSON.stringify(found ?? []);
    const mask = (_key: string, value: unknown) => (typeof value === 'string' ? redact(value) : value);
    const print =
      element && sharedBy(element, { ...JSON.parse(JSON.stringify(element), mask), kind: element.kind });
    lock.note('targets', key, { step: this.step, ...(isClean && { found, by }), element: print });
  }

  private get step(): string {
    return this.context.redact(this.context.label);
  }

  private fillable(target: Target): Target {
    const canFill = (name: string) => Boolean(this.values.fill(`\${${name}}`)?.trim());
    return target.filter((entry) => referencesIn([entry]).every(canFill));
  }

  /** Entries that hold templates for values, and that name each value which the step's own target does. */
  private async lockable(
    element: Chosen['element'],
    snapshot: ElementSnapshot,
    { tab, intent, deadline }: Search,
  ): Promise<Target> {
    // Only what the page already shows is sent into it.
    const shown = this.values.texts.filter((text) => snapshot.around.some((run) => hasWords(run, text)));
    const durable = await unlessGone(generateTarget(element, tab, intent, deadline, shown));
    if (!durable || durable.byPosition) return [];
    const entries = durable.target.flatMap((entry) => {
      const templated = templatedEntry(entry, (text) => this.values.template(this.context.scope.text(text)));
      if (!templated) return [];
      const names = referencesIn([templated]);
      return [...this.values.used.keys()].every((name) => names.includes(name)) ? templated : [];
    });
    return entriesThatFind(element, this.fillable(entries), this.context.scope, { tab, intent, deadline });
  }
}
