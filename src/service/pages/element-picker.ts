// Turns a number in the digest, or a point in a screenshot, into a target that can be saved in a spec.

import type { PageElement } from '../../browser/page/element.js';
import { Gone } from '../../browser/page/errors.js';
import { type Control, takeDigest } from '../../browser/queries/digest.js';
import type { Tab } from '../../browser/tabs/tab.js';
import type { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { Json } from '../../core/json.js';
import type { Intent } from '../../core/target.js';
import { writeTarget } from '../../core/target.js';
import type { DigestRequest } from '../../injected/digest/index.js';
import type { Ref } from '../../injected/refs.js';
import type { Point } from '../../injected/targets/point.js';
import { generateTarget } from '../../locate/generate-target.js';
import { elementAtPoint } from '../../locate/healing/by-screenshot.js';
import { ServiceError } from '../errors.js';

export interface Picked {
  target: Json;
  /** Where in a canvas or a map. */
  position?: { x: number; y: number };
  byPosition: boolean;
}

const stale = (why: string) => new ServiceError('STALE_NUMBER', `${why} Take a new digest.`);

export class ElementPicker {
  private last?: { tab: Tab; request: DigestRequest; controls: Control[]; shown: Ref[] };

  /** `more` continues the last digest. Only the numbers of the newest digest are valid. */
  async digest(tab: Tab, about: string, more: boolean, deadline: Deadline) {
    const request = { about, shown: more ? this.last?.shown : undefined };
    const { text, controls, refs, omitted } = await takeDigest(tab, request, deadline);
    this.last = { tab, request, controls, shown: [...(request.shown ?? []), ...refs] };
    return { text, omitted };
  }

  async byNumber(number: number, tab: Tab, intent: Intent, deadline: Deadline): Promise<Picked> {
    const control = this.last?.tab === tab ? this.last.controls[number - 1] : undefined;
    if (!this.last || !control) throw stale(`No control of this tab has the number ${number}.`);
    // A page may reuse an element for another row, and the number must not follow it there.
    const { controls } = await takeDigest(tab, this.last.request, deadline);
    const now = controls.find(({ element }) => element.ref === control.element.ref);
    const hasChanged = now && (now.name !== control.name || now.context !== control.context);
    if (hasChanged) throw stale(`Control ${number} has changed since the digest.`);
    return named(control.element, tab, intent, deadline).catch((error) => {
      throw error instanceof Gone ? stale(`Control ${number} is no longer on the page.`) : error;
    });
  }

  async byPoint(place: Point, tab: Tab, intent: Intent, deadline: Deadline): Promise<Picked> {
    const element = await elementAtPoint(place, { tab, intent, deadline });
    if (element) return named(element, tab, intent, deadline);
    throw new TaskError('TARGET_NOT_FOUND', `There is nothing to ${intent} at ${place.x},${place.y}.`);
  }
}

async function named(element: PageElement, tab: Tab, intent: Intent, deadline: Deadline): Promise<Picked> {
  const { target, byPosition } = await generateTarget(element, tab, intent, deadline);
  const [entries, { point }] = [writeTarget(target), element];
  const position = point && { x: Math.max(0, Math.round(point.x)), y: Math.max(0, Math.round(point.y)) };
  return { target: entries.length === 1 ? (entries[0] as Json) : entries, position, byPosition };
}
