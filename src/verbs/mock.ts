import type { Mock } from '../browser/context/mocks.js';
import { filesAt, uploadPath } from '../controls/upload-paths.js';
import {
  duration,
  flag,
  integer,
  optional,
  type ReadFields,
  record,
  required,
  textOrEmpty,
} from '../core/shape.js';
import type { StepContext } from '../steps/context.js';
import { defineStep, typedValue } from '../steps/definition.js';
import { patternIn, requestTemplate } from '../steps/request-pattern.js';

const BODIES = ['json', 'body', 'file', 'abort'] as const;

const fields = {
  mock: required(
    requestTemplate,
    "Answer the page's requests for `[METHOD ]ADDRESS` in the site's place, until the task ends.",
  ),
  json: optional(typedValue, 'Answer with this JSON.'),
  body: optional(textOrEmpty, 'Answer with this text.'),
  file: optional(uploadPath, 'Answer with this file, relative to this one.'),
  abort: optional(flag, 'Fail the request, as a broken network would.'),
  status: optional(
    { ...integer(200), schema: { type: 'integer', minimum: 200, maximum: 599 } },
    'The status to answer with. The default is 200.',
  ),
  headers: optional(record(textOrEmpty), 'Headers to answer with.'),
  delay: optional(duration, 'Answer after this time.'),
  times: optional(integer(1), 'Answer only this many requests.'),
};

/** `skip` is set only by `taskrun audit --live`. */
export type MockArgs = ReadFields<typeof fields> & Pick<Mock, 'skip'>;

function responseOf(
  { json, body, file, status, headers = {} }: MockArgs,
  context: StepContext,
): Mock['response'] {
  const { scope } = context;
  const own = Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), scope.text(value)]),
  );
  if (file)
    return { status, headers: own, contentType: own['content-type'], path: filesAt(file, context)[0] };
  const text = json === undefined ? scope.text(body ?? '') : JSON.stringify(scope.fill(json));
  const type =
    json === undefined ? `text/${/^\s*</.test(text) ? 'html' : 'plain'}; charset=utf-8` : 'application/json';
  return { status, headers: { 'content-type': type, ...own }, body: text };
}

export const mock = defineStep({
  key: 'mock',
  example: '{ mock: GET /api/rates, json: { eur: 1.1 } }',
  fields,
  validate(args) {
    const given = BODIES.filter((key) => key in args);
    if (given.length > 1) return `A mock has one answer. Keep one of ${given.join(' and ')}.`;
    if (args.abort && (args.status || args.headers))
      return 'An aborted request gets no `status` or `headers`.';
    return given.length === 0 && !args.status
      ? 'Say what to answer: `json`, `body`, `file`, `status` or `abort: true`.'
      : undefined;
  },
  effect: 'none',
  isReadOnly: true,
  uploads: (args) => (args.file ? [args.file] : []),
  pathKeys: ['file'],
  label: (args) => `mock ${args.mock}`,
  async act(args: MockArgs, context) {
    const { task, scope, step } = context;
    const { delay, times, skip } = args;
    const response = args.abort ? undefined : responseOf(args, context);
    const added = {
      name: scope.label(args.mock),
      pattern: patternIn(args.mock, scope),
      response,
      delay,
      times,
      skip,
    };
    task.state.mocks.add(added);
    task.state.mockSteps.set(added, step);
    await task.state.mocks.applyTo(context.browser);
  },
});
