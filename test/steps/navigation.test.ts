import { expect } from 'vitest';
import { after, endsWith, passed, scenarios } from '../support/scenarios.js';

const scenario = scenarios();

scenario('goto, back and reload', {
  page: '<h1>Home</h1>',
  routes: { '/other': '<h1>Other</h1>' },
  spec: `
    steps:
      - { goto: /other, expect: { see: Other } }
      - back
      - reload
    accept: [{ see: Home }, { url: / }]`,
});

scenario(
  'a value in an address stays one value',
  {
    routes: { '*': '<p>Here</p>' },
    spec: `
      steps:
        - forEach: ["C# & more?"]
          steps:
            - goto: /tags/\${item}?q=\${item}
      accept: { see: Here }`,
  },
  (_, site) => expect(site.requests.at(-1).url).toBe('/tags/C%23%20&%20more%3F?q=C%23%20%26%20more%3F'),
);

const going = (step, routes, page = '') => ({
  page,
  routes,
  spec: `
    steps:
      - ${step}
    accept: { see: Order }`,
});

scenario(
  'an error status fails',
  going('goto: /x', { '/x': after(0, 'Order', 500) }),
  endsWith('HTTP_ERROR', 'HTTP 500'),
);
scenario(
  'an error status with no body fails too',
  going('goto: /x', { '/x': after(0, '', 404) }),
  endsWith('HTTP_ERROR', 'HTTP 404'),
);
scenario(
  'an error status can be asked for',
  going('{ goto: /x, status: 404 }', { '/x': after(0, 'No such Order', 404) }),
);
scenario(
  'a dropped connection is an error',
  going('goto: /x', { '/x': (request) => void request.socket.destroy() }),
  endsWith('UNREACHABLE'),
);
scenario(
  'a click that leads to an error page fails',
  going('click: Go', { '/x': after(0, 'Order', 502) }, '<a href="/x">Go</a>'),
  endsWith('HTTP_ERROR'),
);

const FORM = '<form method="post" action="/x"><button>Go</button></form>';
scenario(
  'a form that is handed back may be checked, if the step expects it',
  going('{ click: Go, status: 422 }', { '/x': after(0, 'Order needs a name', 422) }, FORM),
);

scenario(
  'reload never sends a form again',
  {
    page: FORM,
    routes: { '/x': 'Order placed' },
    spec: `
      steps: [{ click: Go }, reload]
      accept: { see: Order }`,
  },
  (result, site) => {
    endsWith('ACTION_FAILED', 'send the form again')(result);
    expect(site.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
  },
);

scenario(
  'an address from a page cannot open a local file',
  {
    page: '<a href="file:///etc/hostname">Next</a>',
    spec: `
      steps:
        - extract: { next: { from: Next, attr: href } }
        - goto: \${data.next}
      accept: { notSee: Next }`,
  },
  endsWith('BAD_VALUE', 'not a web address'),
);

scenario(
  'console and network errors are kept',
  {
    page: `<p>Order</p><script>console.error('low ink'); fetch('/gone'); null.x</script>`,
    spec: 'accept: { see: Order }',
  },
  (result) => {
    passed(result);
    expect(result.logs.map(({ kind }) => kind).sort()).toEqual(['console', 'exception', 'network']);
  },
);
