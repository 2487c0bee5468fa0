// The control that leads to more of a list's rows.

import { nameOf } from '../dom/controls.js';
import { visibleText } from '../dom/text.js';
import { type Ref, refOf } from '../refs.js';
import { isVisible } from '../visibility/visibility.js';
import { isDisabled } from './pager-parts.js';

export interface PagerState {
  isDisabled: boolean;
  href?: string;
  name: string;
}

export function pagerState(control: Element): PagerState {
  const href = control.closest('a')?.getAttribute('href') ?? undefined;
  return { isDisabled: isDisabled(control), href, name: nameOf(control) || visibleText(control) };
}

/** What a control is known by, though the page may draw it again. */
export interface ControlMarks {
  tag: string;
  classes: string | null;
  text: string;
}

export function controlMarks(control: Element): ControlMarks {
  return { tag: control.localName, classes: control.getAttribute('class'), text: control.textContent };
}

/** The only control with these marks. A search by name would work out the name of every link in every row. */
export function controlWith({ tag, classes, text }: ControlMarks): (PagerState & { ref: Ref }) | undefined {
  const [control, other] = [...document.getElementsByTagName(tag)].filter(
    (each) => each.getAttribute('class') === classes && each.textContent === text && isVisible(each),
  );
  return control && !other ? { ...pagerState(control), ref: refOf(control) } : undefined;
}
