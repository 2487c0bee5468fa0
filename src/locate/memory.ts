import { unlessGone } from '../browser/errors.js';
import { query } from '../browser/query.js';
import type { Sketch } from '../core/fingerprint.js';
import type { Target } from '../core/target.js';
import { hasWords } from '../core/text.js';
import { renderTarget } from '../core/values/render.js';
import { hasValues } from '../core/values/template.js';
import { readTarget, writeTarget } from '../core/written-target.js';
import {
  filled,
  fingerprintOf,
  reconcile,
  referencesIn,
  type StoredTarget,
  sharedBy,
  Values,
  type Wanted,
} from '../lock/index.js';
import type { Chosen, Climb } from './climb.js';
import { durableTarget, mapTexts } from './durable.js';
import type { Search } from './locate.js';

/** What the lock knows of one step's element, and what this run of the step has to add. */
export class Memory {
  readonly values: Values;
  private lesson?: StoredTarget;

  constructor(private readonly climb: Climb) {
    this.values = new Values(climb.scope, climb.written, climb.redact);
  }

  /** What an optional step finds is there by chance, so the lock has nothing on it. */
  get entry(): StoredTarget | undefined {
    const { isOptional, lock, key } = this.climb;
    return isOptional ? undefined : (this.lesson ?? lock.recall('targets', key));
  }

  get wanted(): Wanted | undefined {
    const print = this.entry?.element && filled(this.entry.element, this.values);
    const isTasksRow = this.entry?.element?.row?.some(hasValues) ?? false;
    return print && { print, values: [...this.values.used.values()], isTasksRow };
  }

  /** The locked target, with this task's values in it. */
  get found(): Target {
    return this.rendered(readTarget(this.entry?.found ?? []));
  }

  /** The element was found by the step's own target, or else by the locked one. */
  sawAgain(sketch: Sketch, byLock: boolean): void {
    const { found, by, element } = this.entry ?? {};
    const stored = byLock || !found ? element : undefined;
    const print = reconcile(stored, fingerprintOf(sketch, this.values));
    this.lesson = { step: this.step, ...(byLock && { found, by }), element: print };
  }

  /** Gives a target that finds the chosen element now, if there is one that can be locked. */
  async chose({ element, sketch, by, isLockable }: Chosen, search: Search): Promise<Target> {
    const found = isLockable ? await this.lockable(element, sketch, search) : [];
    const print = fingerprintOf(sketch, this.values);
    const { step } = this;
    if (found.length > 0) this.lesson = { step, found: writeTarget(found), by, element: print };
    else
      this.lesson =
        this.entry?.element && !this.entry.found
          ? this.entry
          : by === 'model'
            ? { step, by: 'model, each run' }
            : { step, element: print };
    return this.rendered(found);
  }

  /** Only once the step has passed. */
  keep(): void {
    const { lock, key, isOptional, redact } = this.climb;
    if (!this.lesson || isOptional) return;
    // What the step typed into a password field has become a secret since the element was sketched.
    const { element, found, by } = this.lesson;
    const isClean = redact(JSON.stringify(found ?? [])) === JSON.stringify(found ?? []);
    const print =
      element &&
      sharedBy(element, {
        ...JSON.parse(JSON.stringify(element), (_, value) =>
          typeof value === 'string' ? redact(value) : value,
        ),
        kind: element.kind,
      });
    lock.note('targets', key, { step: this.step, ...(isClean && { found, by }), element: print });
  }

  private get step(): string {
    return this.climb.redact(this.climb.label);
  }

  private rendered(target: Target): Target {
    const canFill = (name: string) => Boolean(this.values.fill(`\${${name}}`)?.trim());
    return renderTarget(
      target.filter((entry) => referencesIn([entry]).every(canFill)),
      this.climb.scope,
    );
  }

  /** Entries that hold templates for values, and that name each value which the step's own target does. */
  private async lockable(
    element: Chosen['element'],
    sketch: Sketch,
    { tab, intent, deadline }: Search,
  ): Promise<Target> {
    // Only what the page already shows is sent into it.
    const shown = this.values.texts.filter((text) => sketch.around.some((run) => hasWords(run, text)));
    const durable = await unlessGone(durableTarget(element, tab, intent, deadline, shown));
    if (!durable || durable.byPosition) return [];
    const entries = durable.target.flatMap((entry) => {
      let isSafe = true;
      const templated = mapTexts([entry], (text) => {
        const template = this.values.template(this.climb.scope.text(text));
        isSafe &&= template !== undefined;
        return template ?? '';
      });
      const names = referencesIn(templated);
      return isSafe && [...this.values.used.keys()].every((name) => names.includes(name)) ? templated : [];
    });
    const matches = await query(tab, this.rendered(entries), intent, deadline);
    return entries.filter(
      (_, index) => matches[index]?.elements.map(({ ref }) => ref).join() === element.ref,
    );
  }
}
