import { TaskError } from '../core/errors.js';
import { required } from '../core/shape.js';
import { isBlank } from '../core/text.js';
import { asTemplate } from '../core/values/template.js';
import { dataName, defineStep } from '../steps/definition.js';

export const clipboard = defineStep({
  key: 'clipboard',
  example: 'clipboard: link',
  fields: { clipboard: required(dataName, 'Save the text that the page has just copied, under this name.') },
  effect: 'none',
  isReadOnly: true,
  usesClipboard: () => true,
  label: (args) => `clipboard ${asTemplate(args.clipboard)}`,
  async act(args, context) {
    const { deadline, scope } = context;
    const own = context.browser.clipboard;
    while (!own?.isFresh || isBlank(own.text)) {
      if (!(await deadline.poll()))
        throw new TaskError('ACTION_FAILED', `The page copied no new text within ${deadline}.`);
    }
    own.isFresh = false;
    scope.save(args.clipboard, own.text);
  },
});
