import { expect } from 'vitest';
import { endsWith, passed, scenarios } from '../support/scenarios.js';

const scenario = scenarios();
const answer =
  (type: string, body: string, status = 200) =>
  (_request, response) =>
    void response.writeHead(status, { 'content-type': type }).end(body);
const ORDER = { '/orders/7': answer('application/json', '{"id":7}') };
const button = (script: string) => `<button onclick="${script}">Save</button><p id="out">`;
const PUT = `fetch('/orders/7', { method: 'PUT', body: JSON.stringify({ sku: 'A1' }) })`;
const SAVING = 'steps: [{ click: Save, response: PUT /orders/*, save: it, timeout: 4s }]';

for (const [name, script] of [
  ['at once', PUT],
  ['behind a timer', `setTimeout(() => ${PUT}, 30000)`],
  ['just before it leaves', `${PUT}.then(() => (location = '/next'))`],
])
  scenario(
    `the answer to what a page sends ${name} is saved`,
    { page: button(script), routes: { ...ORDER, '/next': 'Next' }, spec: SAVING.replace('4s', '15s') },
    (result) => {
      passed(result);
      expect(result.data.it).toMatchObject({
        status: 200,
        body: { id: 7 },
        request: { method: 'PUT', body: { sku: 'A1' } },
      });
    },
  );

scenario(
  'a request from before the action does not count',
  {
    page: `${button(`fetch('/other')`)}<script>${PUT}</script>`,
    routes: { ...ORDER, '/other': '' },
    spec: SAVING,
  },
  endsWith('CHECK_FAILED', /caused no request for PUT \/orders\/\*.*It sent GET \/other/),
);

scenario(
  'a refused read fails the step that names it',
  { page: button(`fetch('/list')`), spec: 'steps: [{ click: Save, response: /list }]' },
  endsWith('HTTP_ERROR', 'GET /list was refused with HTTP 404'),
);

scenario('on goto, it looks at what the page loads', {
  routes: { '/app': `<script>fetch('/orders/7')</script>`, ...ORDER },
  spec: 'steps: [{ goto: /app, response: GET /orders/*, save: it }]\naccept: { field: it.body.id, equals: 7 }',
});

const EVENTS = 'data: {"word":"tea"}\n\n: ping\n\ndata: two\ndata: lines\n\n';
for (const [name, script, ends] of [
  ['fetch', `fetch('/chat').then((response) => response.text())`, true],
  [
    'an EventSource that the page closes',
    `const source = new EventSource('/chat'); source.onmessage = ({ data }) => data === '[DONE]' && source.close()`,
    false,
  ],
] as const)
  scenario(
    `a stream through ${name} is the list of its events`,
    {
      page: button(script),
      routes: {
        '/chat': (_request, response) =>
          void response
            .writeHead(200, { 'content-type': 'text/event-stream' })
            [ends ? 'end' : 'write'](`${EVENTS}data: [DONE]\n\n`),
      },
      spec: 'steps: [{ click: Save, response: /chat, save: it }]',
    },
    (result) => {
      passed(result);
      expect(result.data.it.body).toEqual([{ word: 'tea' }, 'two\nlines', '[DONE]']);
    },
  );

scenario(
  'half a stream is not saved',
  {
    page: button(
      `fetch('/chat').then((response) => response.body.pipeThrough(new TransformStream({ transform: () => fetch('/got') })).pipeTo(new WritableStream()))`,
    ),
    routes: (() => {
      let stream: { destroy(): void };
      return {
        '/chat': (_request, response) => {
          stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
          response.write(EVENTS);
        },
        '/got': () => {
          stream.destroy();
          return '';
        },
      };
    })(),
    spec: 'steps: [{ click: Save, response: /chat, save: it }]',
  },
  (result) => expect([result.status, result.data]).toEqual(['failed', {}]),
);

const RATES = `${button('show()')}<script>
  const show = () => fetch('/rates').then((response) => response.text(), () => 'offline').then((text) => (out.textContent = text));
  show()</script>`;

scenario(
  'mocks answer in the place of the site, the latest first, and show in the result',
  {
    page: RATES,
    routes: { '/rates': 'real' },
    files: { 'rates.txt': 'from a file' },
    spec: `
      mocks: [{ mock: GET /rates, json: { eur: 1.1 } }]
      steps:
        - expect: { see: '{"eur":1.1}' }
        - { mock: /rates, abort: true, times: 1 }
        - { click: Save, expect: { see: offline } }
        - { click: Save, expect: { see: eur } }
        - { mock: /rates, file: rates.txt, delay: 50ms }
        - click: Save
      accept: { see: from a file }`,
  },
  (result, site, run) => {
    passed(result);
    expect(site.requests.map(({ path }) => path)).toEqual(['/']);
    expect(result.mocks).toEqual(['GET /rates', '/rates']);
    expect(run.stdout).toContain('GET /rates was answered by a mock');
  },
);

scenario(
  'a mock that no request met fails the task',
  {
    page: RATES,
    routes: { '/rates': 'real' },
    spec: 'mocks: [{ mock: /rate, body: fake }]\naccept: { see: real }',
  },
  endsWith('CHECK_FAILED', 'No request met the mock /rate.'),
);

scenario('a click can hold keys down', {
  page: button(`out.textContent += event.shiftKey + ' '`),
  spec: 'steps: [{ click: Save, modifiers: [Shift] }, { click: Save }]\naccept: { see: true false }',
});

let sawNext: () => void;
const nextSeen = new Promise<void>((resolve) => (sawNext = resolve));
scenario('of two calls to one address, the saved answer belongs to the saved request', {
  page: button(
    `fetch('/rpc', { method: 'POST', body: 'one' }); fetch('/rpc', { method: 'POST', body: 'two' }).then(() => fetch('/next'))`,
  ),
  routes: {
    '/rpc': (_request, _response, body) => (body === 'two' ? body : nextSeen.then(() => body)),
    '/next': () => {
      sawNext();
      return '';
    },
  },
  spec: 'steps: [{ click: Save, response: POST /rpc, save: it }]\naccept: { that: it.body = it.request.body }',
});

scenario('any action can confirm a dialog', {
  page: `<label><input type="checkbox" onclick="return confirm('Sure?')"> Archive</label>`,
  spec: 'steps: [{ check: Archive, dialog: accept }]\naccept: { element: Archive, equals: true }',
});

const PAY = "fetch('/pay', { method: 'POST' })";
for (const [name, script, answer] of [
  ['waits for its delay', PAY, 'json: {}, delay: 60s'],
  ['is tried again', `const pay = () => ${PAY}.catch(() => setTimeout(pay, 5)); pay()`, 'abort: true'],
])
  scenario(
    `a mocked write that ${name} as the task ends does not reach the site`,
    {
      page: button(script),
      routes: { '/pay': 'Paid' },
      spec: `limits: { step: 2s }\nmocks: [{ mock: POST /pay, ${answer} }]\nsteps: [click: Save]\naccept: { see: Paid }`,
    },
    (result, site) => {
      expect(result.mocks).toEqual(['POST /pay']);
      expect(site.requests.filter(({ method }) => method === 'POST')).toEqual([]);
    },
  );

scenario(
  'an EventSource that has not been answered is no response',
  {
    page: button("new EventSource('/chat')"),
    routes: { '/chat': () => {} },
    spec: 'limits: { step: 2s }\nsteps: [{ click: Save, response: /chat }]',
  },
  endsWith('NOT_SETTLED', 'had no answer'),
);
