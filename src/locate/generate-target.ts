import type { PageElement } from '../browser/page/element.js';
import { asElement } from '../browser/page/frames.js';
import { callFrame } from '../browser/page/injected-script.js';
import { query } from '../browser/queries/query.js';
import type { Tab } from '../browser/tabs/tab.js';
import type { Deadline } from '../core/deadline.js';
import { TaskError } from '../core/errors.js';
import type { Intent, Target, TargetEntry } from '../core/target.js';
import { renderTarget } from '../core/values/render.js';
import type { Scope } from '../core/values/scope.js';
import { asTemplate } from '../core/values/template.js';
import type { Search } from './find-element.js';

export interface GeneratedTarget {
  /** As a spec would have it: a `${` in the page's text is escaped. */
  target: Target;
  /** Only `nth` tells the element from its look-alikes, so tomorrow the target may mean another. */
  byPosition: boolean;
}

/**
 * A short, readable chain in which every entry matches this element and no other. `preferred` are
 * texts to tell rows apart by, such as the task's values. Throws `Gone` if the element has left.
 */
export async function generateTarget(
  element: PageElement,
  tab: Tab,
  intent: Intent,
  deadline: Deadline,
  preferred: string[] = [],
): Promise<GeneratedTarget> {
  const { unique, shared } = await element.call(deadline, 'namesFor', intent, preferred);
  const isIt = ({ ref }: PageElement) => ref === element.ref;
  const exact = async (entries: Target) => {
    const found = await query(tab, entries, intent, deadline);
    return entries.filter(
      (_, index) => found[index]?.elements.length === 1 && found[index].elements.every(isIt),
    );
  };

  let target = await exact(unique);
  const parent = element.frame.parentFrame();
  if (target.length === 0 && parent) {
    const owner = asElement(await tab.ownerOf(element.frame, deadline));
    const frames = await callFrame(parent, deadline, 'namesForFrame', owner);
    const framed = frames.flatMap((frame) => unique.map((entry) => inside(entry, frame)));
    target = (await exact(framed)).slice(0, 1);
  }
  if (target.length > 0) return { target: mapTexts(target, asTemplate), byPosition: false };

  const [all] = await query(tab, [shared], intent, deadline);
  const nth = all?.elements.findIndex(isIt) ?? -1;
  if (nth >= 0) return { target: mapTexts([{ ...shared, nth }], asTemplate), byPosition: true };
  const name = await element.call(deadline, 'describe');
  throw new TaskError('TARGET_NOT_FOUND', `No target can name ${name}: it is hidden, or behind a dialog.`);
}

function inside(entry: TargetEntry, box: TargetEntry): TargetEntry {
  return { ...entry, within: entry.within?.map((each) => inside(each, box)) ?? [box] };
}

/** The target with each of its texts changed. */
export function mapTexts(target: Target, change: (text: string) => string): Target {
  return target.map(({ by, value, name, has, within, ...rest }) => ({
    by,
    value: by === 'role' ? value : change(value),
    ...(name !== undefined && { name: change(name) }),
    ...(has !== undefined && { has: change(has) }),
    ...(within && { within: mapTexts(within, change) }),
    ...rest,
  }));
}

/** The entry with each of its texts made a template. Undefined if one cannot be, as when it holds a secret. */
export function templatedEntry(
  entry: TargetEntry,
  toTemplate: (text: string) => string | undefined,
): TargetEntry | undefined {
  let isSafe = true;
  const [templated] = mapTexts([entry], (text) => {
    const template = toTemplate(text);
    isSafe &&= template !== undefined;
    return template ?? '';
  });
  return isSafe ? templated : undefined;
}

/** The entries that find this element and no other, once `scope` has filled them in. */
export async function entriesThatFind(
  element: PageElement,
  entries: Target,
  scope: Scope,
  { tab, intent, deadline }: Pick<Search, 'tab' | 'intent' | 'deadline'>,
): Promise<Target> {
  if (entries.length === 0) return [];
  const found = await query(tab, renderTarget(entries, scope), intent, deadline);
  return entries.filter((_, index) => found[index]?.elements.map(({ ref }) => ref).join() === element.ref);
}
