import { unlessGone } from '../browser/page/errors.js';
import { TaskError } from '../core/errors.js';
import { quoted } from '../core/text.js';
import type { Option } from '../injected/dom/control-state.js';
import type { ControlContext } from '../steps/context.js';
import type { ReadBack } from '../steps/definition.js';
import { areChosen, chosenIn, optionsNamed, theOption } from './options.js';
import { notKept } from './widget.js';

export async function chooseNative(wanted: string[], context: ControlContext): Promise<ReadBack> {
  const { element, deadline } = context;
  let options: Option[];
  let choices: (Option | TaskError)[];
  // Options often come late, from a request that another field started.
  do {
    options = (await element.call(deadline, 'options')) ?? [];
    choices = wanted.map((each) => theOption(optionsNamed(options, each), each, options));
  } while (choices.some((choice) => choice instanceof TaskError) && (await deadline.poll()));

  const indexes = choices.map((choice) => {
    if (choice instanceof TaskError) throw choice;
    return { index: options.indexOf(choice) };
  });
  await element.input('choose from', deadline, (handle, how) => handle.selectOption(indexes, how));

  return async () => {
    const now = await context.elementNow();
    const shown = now && (await unlessGone(now.call(deadline, 'options')));
    if (shown && !areChosen(shown, wanted))
      throw notKept('drop-down', quoted(wanted.join(', ')), chosenIn(shown));
  };
}
