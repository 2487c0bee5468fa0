import { labelOf, readsOnlyPage, whyNot } from '../checks/evaluate.js';
import { wholeNumber } from '../checks/matchers/index.js';
import { TaskError } from '../core/errors.js';
import { amount, checks, optional, required, steps } from '../core/shape.js';
import { counted } from '../core/text.js';
import { defineStep } from '../steps/definition.js';

const DEFAULT_MAX = 20;

export const repeat = defineStep({
  key: 'repeat',
  example: '{ repeat: [{ click: Load more }], until: { notSee: Load more }, max: 10 }',
  fields: {
    repeat: required(steps, 'Repeat these steps.'),
    until: required(checks, 'Stop when these hold. Checks on the page are also made before the first round.'),
    max: optional(
      amount,
      `Fail if "until" does not hold after this many rounds. The default is ${DEFAULT_MAX}.`,
    ),
  },
  label: (args) => `repeat until ${labelOf(args.until)}`,
  allowsPageReuse: true,
  hasOperation: false,
  children: (args) => args.repeat,
  async *rounds(args, context) {
    const max = args.max === undefined ? DEFAULT_MAX : wholeNumber(args.max, context.scope);
    // Before the first round, data is either missing or left over from something else.
    let reason = readsOnlyPage(args.until) ? await whyNot(args.until, context) : 'no round has run';
    if (reason === undefined) context.report.note('"until" held from the start, so no round ran.');
    for (let round = 0; reason !== undefined; round++) {
      if (round === max) {
        throw new TaskError('REPEAT_LIMIT', `"until" did not hold after ${counted(max, 'round')}. ${reason}`);
      }
      yield context.scope;
      reason = await whyNot(args.until, context);
    }
  },
});
