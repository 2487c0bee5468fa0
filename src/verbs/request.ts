import { tokensIn } from '../browser/context/tokens.js';
import { ASKS_FOR_PASSWORD } from '../browser/page/site-advice.js';
import { TaskError } from '../core/errors.js';
import type { ExpectedStatus } from '../core/requests/log.js';
import { describeRequest, nameOf, toResult } from '../core/requests/messages.js';
import { hasExpectedStatus, refusalOf } from '../core/requests/request-outcome.js';
import { bodyOf, savedHeaders } from '../core/requests/saved-body.js';
import { convert, optional, record, refine, required, text, textOrEmpty } from '../core/shape.js';
import { REQUEST_POLL_MS } from '../core/waits/requests.js';
import { filesIn, PAYLOAD_FIELDS, payloadOf } from '../http/payload.js';
import { type Answer, send } from '../http/send.js';
import type { StepContext } from '../steps/context.js';
import { dataName, defineStep, status } from '../steps/definition.js';
import { destination, loadPage } from './goto.js';

const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];
const SECRET_HEADER = /^(authorization|cookie)$|token|secret|api-?key/;

const line = refine(
  convert(text, (written) => {
    const [, method = 'GET', address = written] = /^([A-Za-z]+)\s+(\S.*)$/s.exec(written.trim()) ?? [];
    return { method: method.toUpperCase(), address };
  }),
  ({ method, address }) =>
    METHODS.includes(method) && !METHODS.includes(address.trim().toUpperCase())
      ? undefined
      : 'Write a method and an address, as in `POST /api/orders`.',
);

const isRead = ({ method }: { method: string }) => method === 'GET' || method === 'HEAD';

/** A saved login is put in place as its user opens their first page. */
async function logIn(url: string, context: StepContext): Promise<void> {
  const { users } = context.task;
  if (!users.isLoggingIn) return;
  const home = context.spec.baseUrl ?? new URL(url).origin;
  await users.openPage(home, context, () => loadPage(home, context));
}

/** A loop that asks the same again is a poll, and must not flood the site. */
async function pace({ task, step, deadline }: StepContext, url: string): Promise<void> {
  const last = task.state.lastReads.get(step);
  if (last?.url === url) await deadline.sleep(Math.max(0, last.at + REQUEST_POLL_MS - Date.now()));
  task.state.lastReads.set(step, { url, at: Date.now() });
}

function requireStatus({ hops, headers }: Answer, expected: ExpectedStatus | undefined): void {
  const [first, last = first] = [hops[0], hops.at(-1)];
  const refused = hops.find((hop) => refusalOf(hop));
  if (expected === undefined ? !refused : hasExpectedStatus(refused ?? last, expected)) return;
  const outcome = `${hops.length > 1 && refused !== first ? `${nameOf(first)} was redirected. ` : ''}${describeRequest(refused ?? last)}.`;
  const advice =
    expected === undefined
      ? `If the step is meant to be refused, add to it: status: ${refused && refusalOf(refused) === 'status' ? refused.status : 'refused'}`
      : `The step's "status" asks for ${expected === 'refused' ? 'a refusal' : `HTTP ${expected}`}.`;
  const isChallenged = /^basic/i.test(headers['www-authenticate'] ?? '');
  throw new TaskError('HTTP_ERROR', `${outcome}${isChallenged ? ` ${ASKS_FOR_PASSWORD}` : ''}\n${advice}`, {
    isAfterInput: true,
  });
}

export const request = defineStep({
  key: 'request',
  example: '{ request: POST /api/orders, json: { sku: A1 }, save: order }',
  fields: {
    request: required(line, "Send `[METHOD ]ADDRESS` over HTTP, with the page's login."),
    ...PAYLOAD_FIELDS,
    headers: optional(record(textOrEmpty), 'More headers to send.'),
    status,
    save: optional(dataName, "Save the response's status, headers and body under this name."),
  },
  validate(args) {
    const given = Object.keys(PAYLOAD_FIELDS).filter((key) => key in args);
    if (given.length > 1) return `A request has one body. Keep one of ${given.join(' and ')}.`;
    return given[0] && isRead(args.request)
      ? `A ${args.request.method} request has no body. Write its method, as in \`POST ${args.request.address}\`.`
      : undefined;
  },
  effect: 'none',
  onlyReads: (args) => isRead(args.request),
  needsNoPage: () => true,
  // What the page has put off must be stored before the server is asked about it.
  leavesPage: () => true,
  address: (args) => args.request.address,
  uploads: filesIn,
  label: ({ request: { method, address } }) => `request ${method} ${address}`,
  asQuestion: (args) => (args.save === undefined ? { ...args, save: 'result' } : undefined),
  async act(args, context) {
    const { scope, secrets } = context;
    const { method, address } = args.request;
    const url = destination(address, context);
    const headers = Object.fromEntries(
      Object.entries(args.headers ?? {}).map(([name, value]) => [
        name.toLowerCase(),
        scope.text(value).trim(),
      ]),
    );
    for (const [name, value] of Object.entries(headers))
      if (SECRET_HEADER.test(name)) secrets.add(value.replace(/^\w+ +/, ''));
    const payload = await payloadOf(args, context);
    await logIn(url, context);
    if (isRead(args.request)) await pace(context, url);

    const answer = await send({ method, url: new URL(url), headers, payload }, context, args.status);
    if (secrets.taskHasAny()) for (const token of tokensIn('', answer.text)) secrets.add(token);
    for (const token of tokensIn('', answer.headers)) secrets.add(token);
    context.report.addRequests(answer.hops.map(toResult));
    requireStatus(answer, args.status);
    if (args.save === undefined) return;
    const body = bodyOf(answer.text, answer.headers['content-type'] ?? '', nameOf(answer.hops[0]));
    scope.save(args.save, { status: answer.status, headers: savedHeaders(answer.headers), body });
  },
});
