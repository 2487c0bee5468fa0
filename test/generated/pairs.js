import { DIMENSIONS, LEFT_OUT, LOSSES } from './dimensions.js';
import { seeded } from './random.js';

// Most have a word that also turns up in the addresses of statistics and polls.
const PATHS = [
  '/api/notes',
  '/notes/7',
  '/api/time-logs',
  '/api/logs',
  '/api/track',
  '/api/albums/3/tracks',
  '/api/metrics',
  '/api/poll',
  '/polls/4/vote',
  '/api/connect',
  '/api/stats',
  '/api/events',
  '/analytics/reports',
  '/api/v1/traces/7/notes',
];
const PROTOCOL_PATHS = { GraphQL: ['/graphql', '/api/gql', '/query'], 'JSON-RPC': ['/rpc', '/jsonrpc'] };
const SIGN_IN_PATHS = ['/login', '/accounts/login/', '/users/sign_in', '/session/new'];
const LEAD_MS = { debounce: [200, 900], 'slow debounce': [1100, 2000], Undo: [2000, 8000] };

const isLeftOut = (choices) =>
  LEFT_OUT.some((entry) => Object.entries(entry).every(([name, values]) => values.includes(choices[name])));

/** One write, which one site loses and its twin keeps. The same seed and index always give the same pair. */
export function generatePair(seed, index) {
  const { pick, between } = seeded(seed, index);
  // Losses are dealt in turn, so that even a small sample has them all.
  const choices = { loss: LOSSES[index % LOSSES.length] };
  for (const [name, values] of Object.entries(DIMENSIONS)) {
    choices[name] = pick(values.filter((value) => !isLeftOut({ ...choices, [name]: value })));
    if (!choices[name]) throw new Error(`No ${name} fits ${JSON.stringify(choices)}`);
  }

  const path = pick(PROTOCOL_PATHS[choices.body] ?? PATHS);
  const note = { name: 'note', path };
  const label = { name: 'label', path: choices.addresses === 'shared' ? path : '/api/labels' };
  return {
    seed,
    index,
    ...choices,
    path,
    /** All that the action must get stored. The note is the one that can be lost. */
    operations: { one: [note], 'first of two': [note, label], 'second of two': [label, note] }[
      choices.writes
    ],
    signInPath: pick(SIGN_IN_PATHS),
    firstRefusal: choices.recovery === 'retry' ? pick([429, 500, 503]) : 401,
    leadMs: choices.lead in LEAD_MS ? between(...LEAD_MS[choices.lead]) : 0,
    answerMs: choices.answer === 'late' ? between(500, 6000) : 0,
    retryMs: between(0, 800),
    abortMs: between(200, 1200),
    toastMs: between(500, 2500),
  };
}

/** The pair's two tasks. */
export function tasksOf(pair) {
  return [true, false].map((lost) => ({ ...pair, lost, id: `${pair.index}-${lost ? 'lost' : 'twin'}` }));
}

/** What sets a pair apart from the plainest one, on one line. */
export function describePair(pair) {
  const always = ['transport', 'verb', 'says', 'ending'];
  const lengths = { lead: pair.leadMs, answer: pair.answerMs, says: /toast/.test(pair.says) && pair.toastMs };
  const parts = Object.entries(DIMENSIONS)
    .filter(([name, [plainest]]) => always.includes(name) || pair[name] !== plainest)
    .map(([name]) => `${name}=${pair[name]}${lengths[name] ? ` (${lengths[name]} ms)` : ''}`);
  return [`${pair.method} ${pair.path}`, `loss=${pair.loss}`, ...parts].join('; ');
}
