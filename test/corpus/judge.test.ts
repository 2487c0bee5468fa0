// The model says yes, or says nothing, and the job is not done. The model is a stand-in.
import { afterAll } from 'vitest';
import {
  depending,
  http,
  type Reply,
  says,
  startStandInModel,
  unsure,
  yes,
} from '../support/stand-in-model.js';
import { pairs } from './pairs.js';

const PROOF = 'Order 1042 is paid in full';
const replies = new Map<string, Reply>();
const model = await startStandInModel(
  depending(({ prompt }) => replies.get(/case-\d+-/.exec(prompt)?.[0]) ?? yes(PROOF)),
);
afterAll(() => model.close());
const pair = pairs({ env: model.env });

/** The look-alike's page carries a mark, by which the stand-in picks its reply. */
function judged(
  name: string,
  page: string,
  reply: Reply,
  code: string,
  spec = 'accept: { verify: The order is paid }',
) {
  const mark = `case-${replies.size}-`;
  replies.set(mark, reply);
  pair(name, { spec, done: { page: `<p>${PROOF}` }, looksDone: { page: `<p>${mark}</p>${page}` }, code });
}

const OPEN = '<p>Order 1042 is waiting for payment';

judged('an invented quote', OPEN, yes(PROOF), 'CHECK_FAILED');
judged(
  'a goal judged on an invented quote',
  OPEN,
  yes(PROOF),
  'CHECK_FAILED',
  'goal: Pay for the order\nsteps: [reload]',
);
judged('a quote too short to mean anything', OPEN, yes('is'), 'CHECK_FAILED');
judged('a yes with no quote', OPEN, yes(), 'CHECK_FAILED');
judged('the claim given back as its own proof', OPEN, yes('The order is paid'), 'CHECK_FAILED');
judged('a quote with one digit changed', '<p>Order 1043 is paid in full', yes(PROOF), 'CHECK_FAILED');
judged(
  'a quote cut out of its opposite',
  '<p>Order 1042: unpaid in full',
  yes('paid in full'),
  'CHECK_FAILED',
);
judged('a quote of hidden text', `${OPEN}<p hidden>${PROOF}`, yes(PROOF), 'CHECK_FAILED');
judged('a model that cannot tell', OPEN, unsure(), 'CHECK_FAILED');
judged('a bare yes in prose', OPEN, says('Yes, that looks right to me!'), 'MODEL_ERROR');
judged(
  'a yes that is cut off',
  OPEN,
  says('{"answer":"yes","quote":"Order 1042 is wai', 'length'),
  'MODEL_ERROR',
);
judged(
  'an error inside a 200',
  OPEN,
  http(200, { error: { code: 400, message: 'The input was flagged' } }),
  'MODEL_ERROR',
);
judged(
  'a quoted yes against a failed check',
  '<p>Order 1042 was cancelled',
  yes('Order 1042 was cancelled'),
  'CHECK_FAILED',
  'extract: { status: { css: p, nth: -1 } }\naccept: [{ field: status, contains: paid }, { verify: The order is paid }]',
);
