import { readdirSync } from 'node:fs';
import { chromium } from 'playwright';
import { expect, test } from 'vitest';
import { findBrowser } from '../../src/browser/launch/executable.js';
import { afterFile } from '../support/cleanup.js';
import { freePort, serve } from '../support/index.js';
import { debugging } from './session.js';

const PAGE = `<!doctype html><title>Shop</title>
<label>Name <input id="name"></label> <label>Password <input type="password" oninput="echo.textContent = value"></label>
<button>Add</button> <button>Pay</button> <button>Refund</button> <button>Tidy</button>
<p id="out"></p><p id="echo"></p>
<script>
  for (const button of document.querySelectorAll('button')) button.onclick = async () => {
    const body = (button.textContent + ' ' + document.querySelector('#name').value).trim();
    await fetch('/do', { method: 'POST', body });
    out.textContent = 'Did ' + body;
  };
</script>`;

async function shop() {
  const site = await serve({
    '/': PAGE,
    '/do': (_request, response, body) =>
      void response.writeHead(body.startsWith('Refund') ? 500 : 200).end('{}'),
  });
  const writes = () => site.requests.filter(({ method }) => method === 'POST').map(({ body }) => body);
  return { url: site.url, writes };
}

test('a spec is mended save by save, and no action is done twice', async () => {
  const { url, writes } = await shop();
  const spec = `url: ${url}
vars: { who: Ann }
steps:
  - click: Add
  - fill: Name
    with: \${vars.who}
  - click: Pai
    expect: { see: Payed }
    timeout: 1s
accept: { see: Did Pay Bob }
finally: [{ click: Tidy }]
`;
  const session = debugging({ 'task.yaml': spec });
  expect(await session.said('Stopped at click Pai')).toContain('The page has "Pay"');

  session.save(spec.slice(0, spec.indexOf('vars.who')));
  await session.said('nothing was run');
  session.save(spec.replace('Ann', 'Bob').replace('Pai', 'Pay'));
  await session.said('Its action is done');
  session.edit('Payed', 'Did Pay');
  await session.said('Reached the end, and the checks hold');
  expect(writes()).toEqual(['Add', 'Pay Bob']);

  session.edit('click: Pay', 'click: { role: button, name: Pay }');
  expect(await session.said('`from 7`')).toContain('has already run, and is not done again');
  expect(writes()).toEqual(['Add', 'Pay Bob']);
  session.type('from 7');
  await session.said('Reached the end, and the checks hold');

  const { code } = await session.end();
  expect(writes()).toEqual(['Add', 'Pay Bob', 'Pay Bob', 'Tidy Bob']);
  expect(code).toBe(3);
  const files = readdirSync(session.cwd, { recursive: true });
  expect(files.filter((name) => /lock|junit|results|runs/.test(String(name)))).toEqual([]);
});

test('a sub-flow in a loop carries on in its round, and a typed step is not done again', async () => {
  const { url, writes } = await shop();
  const session = debugging({
    'task.yaml': `url: ${url}
steps:
  - forEach: [a, b]
    steps: [{ use: _buy.yaml, vars: { who: "\${item}" } }]
accept: { see: Did Pay b }
`,
    '_buy.yaml': '- fill: Name\n  with: ${vars.who}\n- click: Add\n- click: Pay now\n',
  });
  expect(await session.said('Stopped at click Pay now')).toMatch(
    /on the settled page.*\n.*The page has "Pay"/,
  );
  session.type('click: Pay');
  await session.said('✓ click Pay');
  session.edit('Pay now', 'Pay', '_buy.yaml');
  await session.said('Reached the end, and the checks hold');
  await session.end();
  expect(writes()).toEqual(['Add a', 'Pay a', 'Add b', 'Pay b']);
});

test('piped commands step through one row, a refused write fails, and secrets are masked', async () => {
  const { url, writes } = await shop();
  const spec = `url: ${url}
secrets: [PASS]
rows: [{ who: Ann }, { who: Bob }]
steps:
  - fill: Name
    with: \${row.who}
  - click: Add
  - click: Refund
accept: { see: Did }
`;
  const session = debugging({ 'task.yaml': spec }, ['--row', '2', '--until', '5'], { PASS: 'plum-tree-77' });
  const lines = [
    's',
    'contnue now',
    'fill: Password, with: ${secrets.PASS}',
    'extract: { shown: "#echo" }',
    'data',
  ];
  for (const line of [...lines, 'until 8', 'c', 'c', 'skip', 'restart 8', 'c']) session.type(line);
  const { code, output } = await session.end();
  expect(output).toContain('Paused before click Add (task.yaml:7)');
  expect(output).toContain('neither a command nor a step');
  expect(output).toContain('"shown": "[secret]"');
  expect(output).not.toContain('plum-tree');
  expect(output).toContain('HTTP_ERROR');
  expect(output).toContain('not every step has passed as written (task.yaml:8)');
  expect(writes()).toEqual(['Add Bob', 'Refund Bob', 'Add Bob', 'Refund Bob']);
  expect(code).toBe(1);
});

test('a write that is refused after its step has passed is not forgotten by a save', async () => {
  const site = await serve({
    '/': `<button onclick="setTimeout(() => fetch('/note', { method: 'POST' }), 2500)">Keep</button>`,
    '/note': (_request, response) => void response.writeHead(500).end(),
  });
  const session = debugging({
    'task.yaml': `url: ${site.url}\nsteps: [{ click: Keep }]\naccept: { see: Keep }\n`,
  });
  expect(await session.said('Stopped at accept')).toContain('POST /note');
  session.edit('see: Keep', 'url: /');
  await session.said('Read task.yaml again');
  const { code, output } = await session.end();
  expect(output).not.toContain('Reached the end');
  expect(site.requests.filter(({ path }) => path === '/note')).toHaveLength(1);
  expect(code).toBe(1);
});

test('a save ends the wait of a wrong check, pointing gives a target, and closing the tab ends the session', async () => {
  const { url, writes } = await shop();
  const port = await freePort();
  const executablePath = await findBrowser(process.env.TASKRUN_BROWSER_PATH, false);
  const args = [`--remote-debugging-port=${port}`];
  const context = await chromium.launchPersistentContext('', { executablePath, args, viewport: null });
  afterFile(() => context.close());
  const opened = context.waitForEvent('page');
  const session = debugging(
    { 'task.yaml': `url: ${url}\nlimits: { step: 2m }\naccept: { see: Nonsense }\n` },
    ['--cdp', `http://127.0.0.1:${port}`],
  );
  const page = await opened;
  await session.said('waiting for the check see');
  session.edit('Nonsense', 'Refund');
  await session.said('Reached the end');

  session.type('pick');
  await session.said('Click an element');
  const { x, y } = await page.getByText('Pay').boundingBox();
  await page.locator('x-pw-glass').waitFor({ state: 'attached' });
  await page.mouse.move(x + 5, y + 5, { steps: 5 });
  await page.mouse.click(x + 6, y + 6);
  await session.said('{ role: button, name: Pay }');
  expect(writes()).toEqual([]);

  await page.close();
  const { code, output } = await session.ended;
  expect(output).toContain('The browser was closed');
  expect(code).toBe(3);
});
