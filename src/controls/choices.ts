// Chooses in a group whose options are all on show.
import { PageElement } from '../browser/page/element.js';
import { unlessGone } from '../browser/page/errors.js';
import { TaskError } from '../core/errors.js';
import { quoted } from '../core/text.js';
import type { Toggle } from '../injected/widgets/choices.js';
import type { ControlContext } from '../steps/context.js';
import type { ReadBack } from '../steps/definition.js';
import { clickOn } from './click.js';
import { areChosen, chosenIn, optionsNamed, singleOption } from './options.js';
import { notKept } from './widget.js';

export async function chooseInGroup(wanted: string[], context: ControlContext): Promise<ReadBack> {
  const { element, deadline, browser } = context;
  const read = async () => {
    const group = await context.elementNow();
    return group && unlessGone(group.call(deadline, 'choices'));
  };
  const offered = await element.call(deadline, 'choices');
  const places = wanted.map((each) => {
    // Two toggles of one name are a tie, whatever their values.
    const found = optionsNamed(offered, each).map((toggle) => ({ ...toggle, value: toggle.ref }));
    const option = singleOption(found, each, offered);
    if (option instanceof TaskError) throw option;
    return offered.findIndex(({ ref }) => ref === option.ref);
  });
  if (new Set(places).size > 1 && offered.some(({ isRadio }) => isRadio))
    throw new TaskError('BAD_VALUE', `Radio buttons take one choice, not ${quoted(wanted.join(', '))}.`);
  if (areChosen(offered, wanted)) context.report.noteUnchanged();

  // Those to turn on go first: in many groups that turns the others off.
  let toggles: Toggle[] | undefined = offered;
  for (const place of new Set([...places, ...offered.keys()])) {
    const [toggle, isWanted] = [toggles?.[place], places.includes(place)];
    if (!toggle || toggle.label !== offered[place]?.label || toggle.selected === isWanted) continue;
    if (!isWanted && (toggle.isRadio || toggle.disabled)) continue;
    await unlessGone(clickOn(new PageElement(element.frame, toggle.ref), deadline));
    await browser.tab.settler.afterAction(deadline);
    toggles = await read();
  }

  return async () => {
    let shown: Toggle[] | undefined;
    do {
      shown = await read();
      // Choosing may lead to the next question.
      if (!shown || areChosen(shown, wanted)) return;
    } while (await deadline.poll());
    throw notKept('group', quoted(wanted.join(', ')), chosenIn(shown));
  };
}
