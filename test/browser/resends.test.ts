import { expect, test } from 'vitest';
import { NetLog } from '../../src/browser/chromium/net-log.js';
import { project, serve, taskrun } from '../support/index.js';
import { endsWith, passed, type Scenario, scenarios } from '../support/scenarios.js';

const scenario = scenarios();

/** Takes the first `times` requests that `isDropped` picks, and drops their connections without a word. */
function dropping(times: number, answer = (_response): unknown => 'Ordered', isDropped = (_body) => true) {
  let left = times;
  return (request, response, body) =>
    isDropped(body) && left-- > 0 ? void request.socket.destroy() : answer(response);
}

const sending = (code: string) =>
  `<button id=go>Order</button><p id=out></p>
  <script>const done = () => out.textContent = 'Ordered'; go.onclick = () => { ${code} }</script>`;
const POST = "fetch(location.origin + '/order', { method: 'POST', body: 'tea' })";
const FETCH = sending(`${POST}.then(done, done)`);
const FORM = '<form method=post action=/order><button>Order</button></form>';
const script = (code: string) => (_request, response) =>
  void response.setHeader('content-type', 'text/javascript').end(code);
const SPEC = 'steps: [{ click: Order }]\naccept: { see: Ordered }';

const WAYS: Record<string, Partial<Scenario>> = {
  fetch: { page: FETCH },
  XHR: {
    page: sending(
      "const x = new XMLHttpRequest(); x.open('POST', '/order'); x.onloadend = done; x.send('tea')",
    ),
  },
  'a form': { page: FORM },
  'a form that is then redirected': {
    page: FORM,
    routes: {
      '/order': dropping(1, (response) => void response.writeHead(303, { location: '/done' }).end()),
      '/done': 'Ordered',
    },
  },
  'a worker': {
    page: sending("new Worker('/worker.js').onmessage = done"),
    routes: {
      '/worker.js': script(`${POST}.then(() => postMessage(0))`),
    },
  },
  'a service worker': {
    page: `${FETCH}<script>go.hidden = true; navigator.serviceWorker.oncontrollerchange = () => go.hidden = false;
      navigator.serviceWorker.register('/worker.js')</script>`,
    routes: {
      '/worker.js': script(`onactivate = () => clients.claim();
        onfetch = (event) => event.respondWith(fetch(event.request))`),
    },
  },
  'fetch, and dropped again': { page: FETCH, routes: { '/order': dropping(9) } },
  'a step that is meant to be refused': {
    page: FETCH,
    spec: 'steps: [{ click: Order, status: refused }]\naccept: { see: Ordered }',
  },
};

for (const [name, way] of Object.entries(WAYS)) {
  const routes = { '/order': dropping(1), ...way.routes };
  scenario(
    `a write that the browser sends again is an error: ${name}`,
    { spec: SPEC, ...way, routes },
    (result, site) => {
      expect(site.requests.filter(({ method }) => method === 'POST').length).toBeGreaterThan(1);
      endsWith('UNREACHABLE', /^POST \/order lost its connection.*The site may have it twice/)(result);
      expect(result.status).toBe('error');
    },
  );
}

scenario(
  'a read that the browser sends again is no trouble',
  { page: sending("fetch('/order').then(done)"), routes: { '/order': dropping(1) }, spec: SPEC },
  (result, site) => {
    passed(result);
    expect(site.requests.filter(({ path }) => path === '/order')).toHaveLength(2);
  },
);

scenario(
  'nor is a write that is sent again with the credentials that the site asked for',
  {
    page: sending(
      "const x = new XMLHttpRequest(); x.open('POST', '/order', true, 'ann', 'pw'); x.onload = done; x.send('tea')",
    ),
    routes: {
      '/order': ({ headers }, response) =>
        headers.authorization
          ? 'Ordered'
          : void response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
    },
    spec: SPEC,
  },
  (result, site) => {
    passed(result);
    expect(site.requests.filter(({ path }) => path === '/order')).toHaveLength(2);
  },
);

test('of rows that post to one address together, only the one that was sent again is an error', async () => {
  const held: (() => void)[] = [];
  const drop = dropping(1, undefined, (body) => body === '?b');
  const site = await serve({
    '/': sending("fetch('/order', { method: 'POST', body: location.search }).then(done)"),
    // None is dealt with until all three are there.
    '/order': async (request, response, body) => {
      await new Promise<void>((go) => held.push(go) >= 3 && held.map((each) => each()));
      return drop(request, response, body);
    },
  });
  const cwd = project({
    'a.yaml': `url: ${site.url}/?\${row.n}\nrows: [{ n: a }, { n: b }, { n: c }]\nlimits: { step: 30s }\n${SPEC}`,
  });
  const { results } = await taskrun(['a.yaml', '--workers', '3'], { cwd });
  expect(results.map(({ row, status }) => `${row.n} ${status}`).sort()).toEqual([
    'a passed',
    'b error',
    'c passed',
  ]);
});

test.each([
  ['after it had gone out', [1, 2, 3], -100, true],
  ['before it had all gone out', [1, 3], -100, false],
  ['after HTTP/2 had refused it unread', [1, 2, 3], -351, false],
])('a request that is started again %s', (_, types, error, wasResent) => {
  const constants = {
    logEventTypes: {
      URL_REQUEST_START_JOB: 0,
      HTTP_TRANSACTION_SEND_REQUEST: 1,
      HTTP_TRANSACTION_READ_HEADERS: 2,
      HTTP_TRANSACTION_RESTART_AFTER_ERROR: 3,
    },
    logEventPhase: { PHASE_END: 2 },
    netError: { ERR_CONNECTION_CLOSED: -100, ERR_HTTP2_SERVER_REFUSED_STREAM: -351 },
    timeTickOffset: 0,
  };
  const log = new NetLog();
  log.read(`{"constants":${JSON.stringify(constants)},`);
  const params = { method: 'POST', url: 'https://shop.example/order', net_error: error };
  for (const type of [0, ...types])
    log.read(`${JSON.stringify({ params, phase: 1, source: { id: 7 }, time: '5', type })},`);
  expect(log.sendings).toMatchObject([{ address: params.url, wasResent }]);
});
