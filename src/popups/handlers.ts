// The spec's own `popups`.

import type { PageElement } from '../browser/page/element.js';
import type { PopupHandler } from '../core/spec.js';
import { renderTarget } from '../core/values/render.js';
import { findNow } from '../locate/locate.js';
import type { StepContext } from '../steps/context.js';
import { partsOf } from './find.js';

/** The handler's popup and the button to click, if it is showing and `target` is not in it. */
export async function dueFor(
  handler: PopupHandler,
  { browser: { tab }, scope, deadline }: StepContext,
  target?: PageElement,
): Promise<{ sign: PageElement; button?: PageElement } | undefined> {
  const when = renderTarget(handler.when, scope);
  const { found } = await findNow({ tab, target: when, intent: 'read', deadline, many: true });
  if (!found) return undefined;
  const [sign] = found.elements;
  const click = renderTarget(handler.click, scope);
  // A "Close" in the popup comes before one elsewhere on the page.
  const chain = [...click.map((entry) => ({ ...entry, within: entry.within ?? when })), ...click];
  const button = (await findNow({ tab, target: chain, intent: 'click', deadline })).found?.elements[0];
  if (!target) return { sign, button };
  const isButton = button?.frame === target.frame && button.ref === target.ref;
  const [isInside] = await partsOf({ element: sign, frames: [] }, [target], deadline);
  return { sign, button: isButton || isInside ? undefined : button };
}
