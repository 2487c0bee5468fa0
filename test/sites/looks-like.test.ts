import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, serve, taskrun } from '../support/index.js';

test('baselines are written on request, and only the same look passes', async () => {
  const look = { price: '10', width: 300, secret: 'aaaa-1111-aaaa' };
  const site = await serve({
    '*': () => `<style>@keyframes spin { to { rotate: 1turn } }</style>
      <main style="width: ${look.width}px; font: 20px monospace">Price ${look.price}
      <p><input autofocus value="${look.secret}"> ${look.secret}</p>
      <time style="display: block">${Math.random()}</time>
      <div style="width: 40px; height: 40px; background: red; animation: spin 1s infinite"></div></main>`,
  });
  const spec = (check, more = {}) =>
    JSON.stringify({
      url: site.url,
      secrets: ['KEY'],
      steps: [{ expect: { mask: [{ css: 'time' }], ...check }, timeout: '2s' }],
      ...more,
    });
  const cwd = project({
    'part.yaml': spec({ looksLike: 'card', in: { css: 'main' } }),
    'page.yaml': spec({ looksLike: '../page', tolerance: '1%' }),
    'fails.yaml': spec({ looksLike: 'never' }, { accept: { see: 'Paid' }, limits: { step: '1s' } }),
  });
  const run = async (args, env = {}) => {
    const ended = await taskrun([...args, '--screenshots', 'off'], {
      cwd,
      env: { KEY: look.secret, ...env },
    });
    return { ...ended, ...Object.fromEntries(ended.results.map((each) => [each.name, each])) };
  };
  const imagesOf = ({ steps }) =>
    steps.flatMap(({ checks = [] }) => checks.flatMap(({ images = [] }) => images));

  const missing = await run(['part.yaml']);
  expect(missing.part?.error.message, missing.stderr).toContain('--update-snapshots');
  expect(existsSync(join(cwd, 'part.snapshots'))).toBe(false);

  const written = await run(['.', '--update-snapshots'], { CI: 'true' });
  expect(written.part.error.message).toContain('does not pass in CI');
  expect(readdirSync(join(cwd, 'page.snapshots'))).toEqual([expect.stringMatching(/^page-\w{8}\.png$/)]);
  expect(existsSync(join(cwd, 'fails.snapshots'))).toBe(false);

  // It can match only if the baseline shows nothing of the first secret.
  look.secret = 'WWWW-8888-WWWW';
  const same = await run(['part.yaml']);
  expect(same.code, same.stdout).toBe(0);

  look.price = '18';
  const changed = await run(['part.yaml', 'page.yaml']);
  expect([changed.part.status, changed.page.status]).toEqual(['failed', 'passed']);
  expect(imagesOf(changed.part).map(({ label }) => label)).toEqual(['Expected', 'Actual', 'Difference']);
  for (const { path } of imagesOf(changed.part)) expect(existsSync(join(changed.dir, path))).toBe(true);

  look.width = 320;
  const [page] = readdirSync(join(cwd, 'page.snapshots')).map((name) => join(cwd, 'page.snapshots', name));
  writeFileSync(page, readFileSync(page).subarray(0, 100));
  const broken = await run(['part.yaml', 'page.yaml']);
  expect(broken.part.error.message).toMatch(/320x\d+ pixels, where the baseline has 300x/);
  expect(broken.page.error.message).toContain('is not a whole PNG image');
  expect((await run(['part.yaml', 'page.yaml', '--update-snapshots'])).code).toBe(0);
}, 120_000);
