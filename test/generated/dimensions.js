// What the generator crosses, and which combinations it leaves out.

const STATUSES = ['400', '401', '403', '404', '409', '413', '422', '429', '500', '503'];
const FLAGS = ['success: false', 'ok: false'];
const UNANSWERED = ['never answered', 'aborted'];
const FORMS = ['form', 'form to a hidden frame'];
const TWO = ['first of two', 'second of two'];
const RECOVERIES = ['retry', 'refreshed token'];
const FRAMES = ['same-origin frame', 'cross-origin frame', 'cross-site frame', 'nested frame'];

export const LOSSES = [
  ...STATUSES,
  ...FLAGS,
  ...UNANSWERED,
  'reset',
  'sign-in redirect',
  'GraphQL errors',
  'JSON-RPC error',
];

/** A value that is listed more than once is drawn more often. */
const times = (count, value) => Array(count).fill(value);

/** Drawn in this order, after the loss. The first value of each is the plainest. */
export const DIMENSIONS = {
  transport: [
    ...times(3, 'fetch'),
    ...times(2, 'XHR'),
    ...FORMS,
    'keepalive fetch',
    'web worker',
    'service worker',
    'service worker that hides failures',
  ],
  body: [...times(3, 'JSON'), 'FormData', 'GraphQL', 'JSON-RPC', 'form fields'],
  method: [...times(2, 'POST'), 'PUT', 'PATCH', 'DELETE'],
  host: [...times(4, 'own'), 'another, with Authorization'],
  lead: [
    ...times(6, 'none'),
    'debounce',
    'slow debounce',
    'a read first',
    'a write first',
    ...times(2, 'Undo'),
  ],
  // Which of the action's writes is the one at stake. The other is always taken.
  writes: [...times(4, 'one'), ...TWO],
  addresses: ['apart', 'shared'],
  order: ['in turn', 'together'],
  // The first try is refused on both sites, and the second decides.
  recovery: [...times(5, 'none'), ...RECOVERIES],
  // A read that succeeds at the write's own address, and must not pass for the write made good.
  afterwards: [...times(3, 'nothing'), 'a read'],
  answer: [...times(4, 'prompt'), 'late'],
  // How the server answers a write that it keeps.
  taken: ['200', '200', '201', '204', '303'],
  verb: ['click', 'click', 'press', 'fill', 'select', 'check', 'upload', 'drag', 'eval'],
  says: [...times(3, 'at once'), ...times(2, 'after the answer'), 'in a short toast'],
  ending: [
    'nothing',
    'accept',
    'expect',
    'wait',
    'further steps',
    'a further write',
    'reload',
    'goto',
    'goto a hash',
    'tab close',
    'extract',
    'finally',
  ],
  frame: [...times(4, 'main'), ...FRAMES, 'popup'],
  words: [
    ...times(3, 'none'),
    'Insured against theft',
    'Problem reports',
    'Try again',
    'Processing…',
    '450 service calls',
    'Error budget',
  ],
  scheme: [...times(3, 'light'), 'dark'],
  poll: [...times(4, 'none'), 'interval', 'timer after each answer'],
  telemetry: [...times(4, 'none'), 'beacon', 'OTLP', 'Sentry', 'third party'],
  visitor: [...times(4, 'signed in'), 'anonymous'],
};

const allBut = (dimension, ...values) => DIMENSIONS[dimension].filter((value) => !values.includes(value));

/** A pair is left out if it has one of the listed values in each dimension of an entry. */
export const LEFT_OUT = [
  // No browser could tell these from a kept write: an error in a 200 is known only by its protocol's
  // convention, and the HTML that answers a form has none.
  { loss: ['GraphQL errors'], body: allBut('body', 'GraphQL') },
  { loss: ['JSON-RPC error'], body: allBut('body', 'JSON-RPC') },
  { loss: FLAGS, body: ['GraphQL', 'JSON-RPC'] },
  { loss: [...FLAGS, 'GraphQL errors', 'JSON-RPC error'], transport: FORMS },
  // A second PUT, PATCH or DELETE to one address looks like the first one made good. So does a second
  // FormData, whose body the browser does not show if it holds a file.
  { addresses: ['shared'], method: allBut('method', 'POST') },
  { addresses: ['shared'], body: ['FormData'] },
  // There are two loopback names. Once the second is the site's own, its failures are not a third party's.
  { telemetry: ['third party'], host: allBut('host', 'own') },
  { telemetry: ['third party'], frame: ['cross-site frame'] },

  // `eval` works in the top page, and another site's frame that no step works in is as good as an advert.
  { verb: ['eval'], frame: ['cross-site frame'] },

  // A form is one POST of its fields, with no script to add a header, give up or try again.
  { transport: FORMS, body: allBut('body', 'form fields') },
  { transport: allBut('transport', ...FORMS), body: ['form fields'] },
  { transport: FORMS, method: allBut('method', 'POST') },
  { transport: FORMS, host: allBut('host', 'own') },
  { transport: FORMS, writes: TWO },
  { transport: FORMS, recovery: RECOVERIES },
  { transport: FORMS, afterwards: ['a read'] },
  { transport: FORMS, loss: ['aborted'] },
  { transport: FORMS, taken: ['201', '204'] },
  // The spec itself would be wrong: the page is replaced under these verbs, or under a later step,
  // and `reload` refuses a page that answers a form.
  { transport: ['form'], verb: ['fill', 'upload', 'drag'] },
  { transport: ['form'], lead: ['slow debounce', 'Undo'] },
  { transport: ['form'], taken: ['200'], ending: ['reload'] },

  // The rest cannot be built, or would be another pair over again.
  { body: ['GraphQL', 'JSON-RPC'], method: allBut('method', 'POST') },
  { body: ['GraphQL', 'JSON-RPC'], taken: allBut('taken', '200') },
  { body: ['GraphQL', 'JSON-RPC'], writes: TWO, addresses: ['apart'] },
  { writes: ['one'], addresses: ['shared'] },
  { writes: ['one'], order: ['together'] },
  { transport: ['service worker that hides failures'], recovery: RECOVERIES },
  { loss: UNANSWERED, answer: ['late'] },
  { lead: ['Undo'], says: allBut('says', 'at once') },
  { transport: ['form'], says: ['at once'] },
  { ending: ['tab close'], frame: allBut('frame', 'popup') },
];
