import { expect, test, vi } from 'vitest';
import { launch, project, serve } from '../support/index.js';
import { endsWith, passed, scenarios } from '../support/scenarios.js';

const scenario = scenarios();
const paths = (site) => site.requests.map(({ path }) => path);

scenario(
  'failIf ends a wait',
  {
    page: `<p id="out">Working</p><script>setTimeout(() => out.textContent = 'Server is busy', 2000)</script>`,
    spec: `
      failIf: [{ see: Captcha }, { see: Server is busy }]
      steps: [{ wait: { see: Done }, timeout: 4m }]
      accept: { see: Done }`,
  },
  (result) => {
    endsWith('CHECK_FAILED', 'failIf see Server is busy')(result);
    expect(result.error.at).toMatch(/:2:28$/);
  },
);

scenario(
  'failIf holds before the next action is made, and optional does not excuse it',
  {
    page: `<button onclick="this.after('Account locked')">Check</button><a href="/pay">Pay</a>`,
    spec: `
      failIf: { see: Account locked }
      steps: [{ click: Check, optional: true, retries: 2 }, { click: Pay }]
      accept: { url: /pay }`,
  },
  (result, site) => {
    endsWith('CHECK_FAILED', 'failIf')(result);
    expect(paths(site)).toEqual(['/']);
  },
);

scenario('failIf may name data that is not there yet', {
  page: '<h1>Fine</h1>',
  spec: `
    failIf: [{ field: heading, equals: Broken }, { see: "Not \${data.heading}" }]
    extract: { heading: { css: h1 } }
    accept: { field: heading, equals: Fine }`,
});

const CLEANS = { page: '<p>Here</p>', routes: { '/tidy': 'Tidy' } };

scenario(
  'finally runs after accept',
  { ...CLEANS, spec: 'accept: { see: Here }\nfinally: [{ goto: /tidy }]' },
  (result, site) => {
    passed(result);
    expect(result.steps.map(({ id }) => id)).toEqual(['1', 'accept', 'finally.1']);
    expect(paths(site)).toEqual(['/', '/tidy']);
  },
);

scenario(
  'finally has its own time, and its failure does not hide the first',
  {
    ...CLEANS,
    spec: `
      limits: { task: 5s }
      steps: [{ wait: 1m }]
      accept: { see: Here }
      finally: [{ goto: /tidy }, { goto: /missing }]`,
  },
  (result, site) => {
    endsWith('TIMEOUT', 'limits.task')(result);
    expect(paths(site)).toContain('/tidy');
    expect(result.steps.at(-1).error.code).toBe('HTTP_ERROR');
  },
);

scenario(
  'a failed clean-up is not green',
  { ...CLEANS, spec: 'accept: { see: Here }\nfinally: [{ goto: /missing }]' },
  endsWith('HTTP_ERROR'),
);

scenario(
  'a relative address in a clean-up stays on a site whose page did not load',
  {
    page: (_request, response) => void response.destroy(),
    routes: { '/tidy': 'Tidy' },
    spec: 'accept: { see: Here }\nfinally: [{ goto: /tidy }]',
  },
  (result, site) => {
    endsWith('UNREACHABLE')(result);
    expect(paths(site)).toContain('/tidy');
  },
);

test('finally runs on Ctrl-C', async () => {
  const site = await serve({ '/': '<p>Here</p>', '/tidy': 'Tidy' });
  const spec = `url: ${site.url}\nsteps: [{ wait: 4m }]\naccept: { see: Here }\nfinally: [{ goto: /tidy }]`;
  const { child, ended } = launch(['a.yaml'], { cwd: project({ 'a.yaml': spec }) });
  await vi.waitFor(() => expect(paths(site)).toEqual(['/']), 30_000);
  child.kill('SIGINT');
  const { code, results } = await ended;
  expect([code, results[0].error.code, paths(site)]).toEqual([130, 'INTERRUPTED', ['/', '/tidy']]);
});
