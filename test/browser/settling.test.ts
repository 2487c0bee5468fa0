import { expect } from 'vitest';
import { after, endsWith, extracts, passed, scenarios } from '../support/scenarios.js';

const scenario = scenarios();
const never = () => {};

/** A page whose `#out` is stale until the work that a click starts has ended. */
const readsFresh = (name, onClick, routes = {}, extra = '') =>
  scenario(
    name,
    {
      page: `<button id="go">Go</button><p id="out">stale</p><script>const show = (text) => { out.textContent = text; }; go.onclick = async () => { ${onClick} }; ${extra}</script>`,
      routes: { '/slow': after(700, 'fresh'), '/quick': 'tick', ...routes },
      spec: `
        steps:
          - click: Go
        extract: { out: "#out" }
        accept: { field: out }`,
    },
    extracts({ out: 'fresh' }),
  );

const FETCH = `show(await (await fetch('/slow')).text())`;

readsFresh('a request', FETCH);
readsFresh('a request that outlasts the brief wait', FETCH, { '/slow': after(4500, 'fresh') });
readsFresh('a debounce, then a request', `setTimeout(async () => ${FETCH}, 400)`);
readsFresh(
  'an XHR',
  `const x = new XMLHttpRequest(); x.open('GET', '/slow'); x.onload = () => show(x.responseText); x.send()`,
);
readsFresh('a body that comes after its headers', FETCH, {
  '/slow': (_, response) => response.write('fre') && setTimeout(() => response.end('sh'), 900),
});
readsFresh(
  'requests in a chain',
  `for (let page = 1; page < 6; page++) await fetch('/step?page=' + page); ${FETCH}`,
  { '/step': after(100, '') },
);
readsFresh('a finite animation', `await out.animate({ opacity: [0.5, 1] }, 600).finished; show('fresh')`);
readsFresh(
  'a busy sign',
  `out.ariaBusy = 'true'; setTimeout(() => { show('fresh'); out.ariaBusy = null; }, 3500)`,
);
readsFresh('a "Loading…" notice', `show('Loading…'); setTimeout(() => show('fresh'), 2500)`);
readsFresh('a navigation after a timer', `setTimeout(() => { location = '/next'; }, 300)`, {
  '/next': after(3500, '<p id="out">fresh</p>'),
});
readsFresh('a script that is loaded on demand', `await import('/late.js')`, {
  '/late.js': (_, response) =>
    void setTimeout(
      () => response.setHeader('content-type', 'text/javascript').end('out.textContent = "fresh"'),
      700,
    ),
});
readsFresh(
  'text that is typed out by a timer',
  `let n = 0; const id = setInterval(() => { show('fresh'.slice(0, ++n)); if (n === 5) clearInterval(id); }, 100); show('f')`,
);
readsFresh(
  'text whose typing shows nothing new at first',
  `let n = -2; const id = setInterval(() => { show('fresh'.slice(0, Math.max(1, ++n))); if (n === 5) clearInterval(id); }, 200); show('f')`,
);
readsFresh(
  'text that is typed out on a page that stalls',
  `let n = 0; const id = setInterval(() => { show('fresh'.slice(0, ++n)); if (n === 5) clearInterval(id); }, 100);
   const { port1, port2 } = new MessageChannel();
   port1.onmessage = () => { for (const end = performance.now() + 150; performance.now() < end; ); if (n < 5) port2.postMessage(0) };
   port2.postMessage(0)`,
);
readsFresh(
  'work that a loop picks up',
  'window.wanted = true',
  {},
  `setInterval(async () => { if (window.wanted) { window.wanted = false; ${FETCH} } }, 10)`,
);

const ignores = (name, script, routes = {}) =>
  scenario(`${name} does not count as work`, {
    page: `<style>@keyframes spin { to { rotate: 360deg } } .spinner { animation: spin 1s infinite }</style><button>Go</button><p>Ready</p><script>${script}</script>`,
    routes: { '/poll': after(300, ''), ...routes },
    spec: `
      steps:
        - click: Go
      extract: { text: { css: p } }
      accept: { notSee: Error }`,
  });

ignores('a poll by interval', `setInterval(() => fetch('/poll?t=' + Date.now()), 100)`);
ignores('a poll that never leaves a gap', `setInterval(() => fetch('/poll'), 20)`, {
  '/poll': after(100, ''),
});
ignores(
  'a poll by timeouts',
  `(function poll() { fetch('/poll').then((r) => r.text()).then(() => setTimeout(poll, 50)); })()`,
);
ignores(
  'a poll in an async loop',
  `(async () => { for (let n = 0; ; n++) { await fetch('/poll?n=' + n); await new Promise((r) => setTimeout(r, 50)); } })()`,
);
ignores(
  'a poll by XHR',
  `(function poll() { const x = new XMLHttpRequest(); x.open('GET', '/poll'); x.onload = poll; x.send(); })()`,
);
ignores('a clock', `(function tick() { document.title = Date.now(); setTimeout(tick, 200); })()`);
ignores(
  'an endless animation',
  `document.body.insertAdjacentHTML('beforeend', '<div class="spinner">*</div>')`,
);
ignores('an event stream', `new EventSource('/events'); fetch('/events')`, {
  '/events': (_, response) =>
    void response.setHeader('content-type', 'text/event-stream').write('data: hello\n\n'),
});

const HANGING = `<button onclick="fetch('/hang'); out.textContent = 'Ready'">Go</button><p id="out">stale</p>`;

scenario(
  'a read of a page that never settles is an error that names the work',
  {
    page: HANGING,
    routes: { '/hang': never },
    spec: `
      steps:
        - click: Go
        - extract: { out: "#out" }
          timeout: 1s
      accept: { field: out }`,
  },
  endsWith('NOT_SETTLED', 'GET /hang'),
);

scenario(
  'a wait that held overrides an answer that has begun and never ends',
  {
    page: HANGING,
    routes: { '/hang': (_request, response) => void response.write('.') },
    spec: `
      steps:
        - click: Go
        - wait: { see: Ready }
      extract: { out: "#out" }
      accept: { notSee: stale }`,
  },
  extracts({ out: 'Ready' }),
);

scenario(
  'a frozen page is named as such',
  {
    page: '<button onclick="setTimeout(() => { for (;;); })">Go</button>',
    spec: `
      limits: { step: 2s }
      steps:
        - click: Go
      accept: { see: Go }`,
  },
  endsWith('PAGE_FROZEN'),
);

scenario(
  'a slow page is not a frozen one, and its form is sent once',
  {
    page: '<form method="post" action="/hang"><button>Send</button></form>',
    routes: { '/hang': never },
    spec: `
      steps:
        - { click: Send, timeout: 2s }
      accept: { see: Sent }`,
  },
  (result, site) => {
    endsWith('UNREACHABLE', 'did not answer')(result);
    expect(site.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
  },
);

scenario(
  'a target that the page keeps rebuilding is clicked exactly once',
  {
    page: `<div id="box"></div><p id="out"></p><script>
      box.onclick = () => fetch('/hit', { method: 'POST' }).then(() => { out.textContent = 'Done'; });
      setInterval(() => { box.innerHTML = '<button>Go</button>'; }, 400)</script>`,
    routes: { '/hit': '' },
    spec: `
      steps:
        - click: Go
      accept: { see: Done }`,
  },
  (result, site) => {
    passed(result);
    expect(site.requests.filter(({ path }) => path === '/hit')).toHaveLength(1);
  },
);
