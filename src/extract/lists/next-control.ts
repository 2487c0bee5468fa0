import type { Frame } from 'playwright';
import { PageElement } from '../../browser/page/element.js';
import { retryIfGone, unlessGone } from '../../browser/page/errors.js';
import { callFrame } from '../../browser/page/injected-script.js';
import type { Tab } from '../../browser/tabs/tab.js';
import type { Deadline } from '../../core/deadline.js';
import type { Target, TargetEntry } from '../../core/target.js';
import type { ControlMarks, PagerState } from '../../injected/reading/next-control.js';
import { fallbackNote, findNow } from '../../locate/find-element.js';
import { explainNotFound } from '../../locate/not-found.js';

type Found = PagerState & { element: PageElement };

/** Such an entry matches a control by its name alone, wherever it is. */
const isByName = ({ by, within, nth }: TargetEntry) =>
  (by === 'words' || by === 'text' || by === 'role') && !within && nth === undefined;

/** Finds the control that a list's `next` names. */
export class NextControl {
  private known?: { frame: Frame; marks: ControlMarks; name: string };

  constructor(
    private readonly tab: Tab,
    private readonly target: Target,
    private readonly noteFallback: (note: string) => void,
  ) {}

  /** On a page that `hasGrown`, a whole search takes longer every time, so the last control is looked for first. */
  async find(deadline: Deadline, { hasGrown = false } = {}): Promise<Found | undefined> {
    const again = hasGrown ? await unlessGone(this.findAgain(deadline)) : undefined;
    return again ?? retryIfGone(deadline, () => this.search(deadline, hasGrown));
  }

  private async findAgain(deadline: Deadline): Promise<Found | undefined> {
    if (!this.known) return undefined;
    const { frame, marks, name } = this.known;
    const found = await callFrame(frame, deadline, 'controlWith', marks);
    if (found?.name !== name || found.isDisabled) return undefined;
    return { ...found, element: new PageElement(frame, found.ref) };
  }

  private async search(deadline: Deadline, remembers: boolean): Promise<Found | undefined> {
    const search = { tab: this.tab, target: this.target, intent: 'click', deadline, many: true } as const;
    this.known = undefined;
    const look = await findNow(search);
    if (!look.found) return undefined;
    const { elements, isSure } = look.found;
    const states = await Promise.all(elements.map((element) => element.call(deadline, 'pagerState')));
    // A pager may stand both above and below its list.
    if (elements.length > 2 || new Set(states.map((state) => JSON.stringify(state))).size > 1)
      throw await explainNotFound(search, look);
    const note = fallbackNote(this.target, look.found);
    if (note) this.noteFallback(note);
    const [element, state] = [elements[0], states[0] as PagerState];
    if (remembers && isSure && this.target.slice(0, 1).every(isByName))
      this.known = {
        frame: element.frame,
        marks: await element.call(deadline, 'controlMarks'),
        name: state.name,
      };
    return { ...state, element };
  }
}
