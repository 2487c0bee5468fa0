import { TaskClipboard } from '../../browser/clipboard.js';
import type { Visit } from '../../browser/visit.js';
import { TaskError } from '../../core/errors.js';
import { required } from '../../core/shape.js';
import { isBlank } from '../../core/text.js';
import { asTemplate } from '../../core/values/template.js';
import { dataName } from '../data-name.js';
import { defineStep, type StepContext } from '../definition.js';
import { writtenIn } from '../popups/interest.js';

export const PASTE = /^(control|ctrl|meta|cmd|command|controlormeta) ?\+ ?(key)?v$|^shift ?\+ ?insert$/i;

const clipboards = new WeakMap<Visit, Promise<TaskClipboard> | undefined>();

/** Set up before the first step, and only for a spec that reads the clipboard or pastes. */
export function clipboardOf({ visit, spec }: StepContext): Promise<TaskClipboard> | undefined {
  if (!clipboards.has(visit)) {
    const isUsed = writtenIn(spec).some(
      ({ verb, press }) => verb === 'clipboard' || (typeof press === 'string' && PASTE.test(press)),
    );
    clipboards.set(visit, isUsed ? TaskClipboard.on(visit.tab.page) : undefined);
  }
  return clipboards.get(visit);
}

export const clipboard = defineStep({
  key: 'clipboard',
  example: 'clipboard: link',
  fields: { clipboard: required(dataName, 'Save the text that the page has just copied, under this name.') },
  effect: 'none',
  harmless: true,
  label: (args) => `clipboard ${asTemplate(args.clipboard)}`,
  async act(args, context) {
    const { deadline, scope } = context;
    const own = await clipboardOf(context);
    while (!own?.isFresh || isBlank(own.text)) {
      if (!(await deadline.poll()))
        throw new TaskError('ACTION_FAILED', `The page copied no new text within ${deadline}.`);
    }
    own.isFresh = false;
    scope.save(args.clipboard, own.text);
  },
});
