import { expect, test, vi } from 'vitest';
import { Countdown } from '../../src/core/deadline.js';
import { after, endsWith, extracts, scenarios } from '../support/scenarios.js';

const scenario = scenarios();
const HOME =
  '<title>Home</title><a href=/a target=_blank>A</a> <a href=/b target=_blank>B</a> <a href=/a>Plain</a>';
const routes = { '/a': '<title>Invoice 1</title>First', '/b': after(800, '<title>Invoice 2</title>Second') };

scenario('tabs are found by place and name, a slow one too, and closed', {
  page: HOME,
  routes,
  spec: `
    steps:
      - click: A
      - click: B
      - { tab: last, expect: { see: Second } }
      - { tab: Invoice 1, expect: { see: First } }
      - { tab: close, expect: { title: Home } }
      - { tab: /b, expect: { see: Second } }
      - tab: first
      - { click: Plain, button: middle }
      - tab: last
    accept: { see: First }`,
});
scenario('a tab that closes itself hands back to its opener', {
  page: `<button onclick="window.open('/a')">Log in</button>`,
  routes: { '/a': `<button onclick="opener.document.body.append('Welcome'); window.close()">Allow</button>` },
  spec: `
    steps: [{ click: Log in }, { tab: last }, { click: Allow, expect: { see: Welcome } }, { tab: close }]
    accept: { see: Welcome }`,
});
scenario(
  'a tab that never opens fails',
  {
    page: '<button>Open</button>',
    spec: 'steps: [{ click: Open }, { tab: last, timeout: 1s }]\naccept: { see: Open }',
  },
  endsWith('TARGET_NOT_FOUND', 'No new tab opened'),
);
scenario(
  'an older tab does not stand in for the one that a middle click asks for',
  {
    page: `${HOME} <button>Open</button>`,
    routes,
    spec: `
      steps: [{ click: A }, { tab: last }, { tab: first }, { click: Open, button: middle }, { tab: last, timeout: 1s }]
      accept: { see: First }`,
  },
  endsWith('TARGET_NOT_FOUND', 'No new tab opened'),
);
scenario(
  'an error page in a new tab fails',
  { page: HOME, spec: 'steps: [{ click: A }, { tab: last }]\naccept: { url: /a }' },
  endsWith('HTTP_ERROR', '404'),
);
scenario('a prompt is answered only when the step says how', {
  page: `<button onclick="document.body.append('[' + prompt('Name?') + ']')">Ask</button>`,
  spec: `
    steps: [{ click: Ask }, { click: Ask, answer: 007 }]
    accept: { see: "[null][007]" }`,
});

const COPIER = `<input id=a value=old><input id=b aria-label=Into>
  <button onclick="navigator.clipboard.writeText('new')">Copy</button>
  <button onclick="a.select(); document.execCommand('copy')">Old copy</button>`;
scenario(
  'what a page copies is read and pasted',
  {
    page: COPIER,
    spec: `
      steps: [{ click: Old copy }, { clipboard: a }, { click: Copy }, { clipboard: b }, { press: ctrl+v, on: Into }]
      extract: { pasted: "#b" }
      accept: { see: Copy }`,
  },
  extracts({ a: 'old', b: 'new', pasted: 'new' }),
);
scenario(
  "another task's copy is not there",
  { page: COPIER, spec: 'steps: [{ clipboard: a, timeout: 1s }]\naccept: { see: Copy }' },
  endsWith('ACTION_FAILED', 'copied no new text'),
);
scenario(
  'eval takes values as its argument',
  {
    page: 'Hi',
    spec: `
      vars: { name: "'); throw 1; ('" }
      steps:
        - eval: async ({ name, n, id }) => [\`\${name}!\`, n + 1, id]
          with: { name: "\${vars.name}", n: 1, id: 007 }
          save: out
        - { eval: document.body.innerText, save: text }
      accept: { see: Hi }`,
  },
  extracts({ out: ["'); throw 1; ('!", 2, '007'], text: 'Hi' }),
);
scenario(
  'eval that leaves its page runs once',
  {
    routes: { '/paid': 'Paid' },
    spec: `
      steps: [{ eval: "() => new Promise(() => location.assign('/paid'))" }]
      accept: { see: Paid }`,
  },
  (result, site) => {
    extracts({})(result);
    expect(site.requests.filter(({ path }) => path === '/paid')).toHaveLength(1);
  },
);
scenario(
  'eval that throws fails',
  { page: 'Hi', spec: 'steps: [{ eval: () => nope }]\naccept: { see: Hi }' },
  endsWith('ACTION_FAILED', 'nope is not defined'),
);
scenario(
  'pause is an error with nobody there',
  { page: 'Hi', spec: 'steps: [{ pause: Solve the captcha }]\naccept: { see: Hi }' },
  endsWith('NEEDS_PERSON', '--headed'),
);

test("a task's clock stands still during a pause", async () => {
  vi.useFakeTimers();
  const onEnd = vi.fn();
  const clock = new Countdown(100, onEnd);
  vi.advanceTimersByTime(60);
  await clock.pausedDuring(async () => void vi.advanceTimersByTime(5000));
  vi.advanceTimersByTime(39);
  expect(onEnd).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1);
  expect(onEnd).toHaveBeenCalled();
  vi.useRealTimers();
});

scenario(
  'a page that opens tabs without end meets the limit, whatever the step is waiting for',
  {
    page: '<button onclick="setInterval(() => window.open(), 50)">Go</button>',
    spec: 'steps: [{ click: Go, timeout: 2m }, { wait: { see: Never }, timeout: 2m }]\naccept: { see: Go }',
  },
  endsWith('BROWSER_ERROR', 'more than 30 tabs'),
);
