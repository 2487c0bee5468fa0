import { Script } from 'node:vm';
import { asCrash, isDocumentGone, reasonOf } from '../browser/page/errors.js';
import { raced, TIMED_OUT } from '../core/deadline.js';
import { messageOf, TaskError } from '../core/errors.js';
import { literal, optional, refine, required } from '../core/shape.js';
import { clip } from '../core/text.js';
import { asTemplate } from '../core/values/template.js';
import { MIN_RESULT_MS } from '../core/waits/steps.js';
import { dataName, defineStep, typedValue } from '../steps/definition.js';

const expressionOf = (code: string) => `(${code.trim().replace(/;$/, '')}\n)`;

const code = refine(literal, (written) => {
  const name = /\$\{(vars|row|data|secrets|item)\b/.exec(written)?.[1];
  // A name that the code also uses outside `${…}` is its own.
  if (name && !new RegExp(String.raw`(?<!\$\{)\b${name}\b`).test(written))
    return 'Values are not filled into code. Pass them in `with`, and take them as the argument: `(arg) => …`.';
  try {
    new Script(expressionOf(written));
    return undefined;
  } catch (error) {
    return `This is not a JavaScript function (${messageOf(error)}). Write one such as \`() => document.title\`.`;
  }
});

export const evaluate = defineStep({
  key: 'eval',
  example: '{ eval: "(key) => localStorage.getItem(key)", with: cart, save: cart }',
  fields: {
    eval: required(code, 'Run a JavaScript function in the page.'),
    with: optional(typedValue, "The function's argument."),
    save: optional(dataName, 'Save the result under this name.'),
  },
  effect: 'acts',
  maySaveEmpty: true,
  asQuestion(args) {
    // The caller wants the result, even if it is undefined.
    const call = `((value) => (typeof value === 'function' ? value(arg) : value))(${expressionOf(args.eval)})`;
    return args.save === undefined
      ? { ...args, eval: `async (arg) => ((await ${call}) ?? null)`, save: 'result' }
      : undefined;
  },
  label: (args) => `eval ${asTemplate(clip(args.eval, 60))}`,
  async act(args, { browser: { tab }, scope, deadline }) {
    const given = args.with === undefined ? undefined : scope.fill(args.with);
    await tab.waitForNavigation(deadline);
    const running = tab.page.evaluateHandle(`[${expressionOf(args.eval)}]`).then((handle) =>
      handle.evaluate(
        async (held, arg) => {
          const [value] = held as unknown[];
          const result = await (typeof value === 'function' ? value(arg.given) : value);
          return arg.isKept ? JSON.stringify(result) : undefined;
        },
        { given: given as unknown, isKept: args.save !== undefined },
      ),
    );
    const result = await raced(running, Math.max(deadline.left, MIN_RESULT_MS), deadline.signal).catch(
      (error) => {
        deadline.signal.throwIfAborted();
        // The code may navigate away, and must not run again because of that.
        if (isDocumentGone(error)) return undefined;
        throw asCrash(error) ?? new TaskError('ACTION_FAILED', `The code threw: ${clip(reasonOf(error))}`);
      },
    );
    if (result === TIMED_OUT) throw new TaskError('TIMEOUT', `The code did not finish within ${deadline}.`);
    if (args.save === undefined) return;
    if (result === undefined)
      throw new TaskError('BAD_VALUE', `The code returned nothing to save as "${args.save}".`);
    scope.save(args.save, JSON.parse(result));
  },
});
