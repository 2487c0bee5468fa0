import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { firefox } from 'playwright';
import { describe, expect, test } from 'vitest';
import { project, serve, taskrun } from '../support/index.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const bundled = () => readdirSync(join(ROOT, 'specs')).sort();
const SPECS = ['deepseek/ask.yaml', ...bundled().filter((name) => name.endsWith('.yaml'))].sort();

describe('init', () => {
  test('writes a spec that passes, with a schema that is there', async () => {
    const cwd = project();
    expect((await taskrun(['init'], { cwd })).code).toBe(0);
    const { code, stdout, results } = await taskrun(['specs'], { cwd });

    expect(code, stdout).toBe(0);
    expect(results[0].data).toEqual({ notes: ['Water the plants'] });
    const [, schema] = readFileSync(join(cwd, 'specs/first-task.yaml'), 'utf8').match(/\$schema=(.*)/);
    expect(existsSync(new URL(schema))).toBe(true);
    expect(existsSync(join(cwd, '.github/workflows/taskrun.yml'))).toBe(true);
  });

  test('keeps what exists, and ignores each thing once', async () => {
    const cwd = project({ 'specs/first-task.yaml': 'mine', '.gitignore': '/node_modules\r\n.env' });
    await taskrun(['init'], { cwd });
    await taskrun(['init'], { cwd });
    expect(readFileSync(join(cwd, 'specs/first-task.yaml'), 'utf8')).toBe('mine');
    expect(readFileSync(join(cwd, '.gitignore'), 'utf8')).toBe(
      '/node_modules\r\n.env\r\nreports/\r\n.taskrun/\r\n',
    );
  });
});

describe('the bundled specs', () => {
  test('pass as `demo` from any folder, asking no model and leaving the package alone', async () => {
    const before = bundled();
    const model = await serve({});
    const env = { TASKRUN_MODEL: 'unused', OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'unused' };
    const { code, stdout, results, dir } = await taskrun(['demo'], { env });

    expect(code, stdout).toBe(0);
    expect(results.map(({ spec }) => spec).sort()).toEqual(SPECS.map((name) => `specs/${name}`));
    expect(stdout).toContain('index.html');
    expect(model.requests).toEqual([]);
    expect(bundled()).toEqual(before);

    const audit = await taskrun(['audit', 'specs', '--run', dir], { cwd: ROOT });
    expect(audit.code, audit.stdout).toBe(0);
    expect(audit.stdout).not.toMatch(/NOT AUDITED|PARTLY/);
  });

  test("pass in a clone, through the config's server", async () => {
    const args = ['specs/*.yaml', '--tag', 'smoke', '--frozen', '--out', project()];
    const { code, stdout } = await taskrun(args, { cwd: ROOT });
    expect(code, stdout).toBe(0);
  });
});

test("`install` asks for the build that taskrun's Playwright wants, and says when it cannot be had", async () => {
  const mirror = await serve({});
  const env = { PLAYWRIGHT_DOWNLOAD_HOST: mirror.url, PLAYWRIGHT_BROWSERS_PATH: project() };
  const { code, stderr } = await taskrun(['install', 'firefox'], { env });
  const [build] = firefox.executablePath().match(/(?<=firefox-)\d+/);
  expect(mirror.requests[0].path).toContain(`/firefox/${build}/`);
  expect(stderr).toContain('Playwright could not install firefox.');
  expect(code).toBe(3);
});

describe('doctor', () => {
  const withModel = (url: string) => ({
    TASKRUN_MODEL: 'small',
    OPENAI_BASE_URL: url,
    OPENAI_API_KEY: 'key',
  });
  const json = (status: number, body: unknown) => (_, response) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

  test('launches the browser and asks the model', async () => {
    const choices = [{ message: { content: '{"ready": true}' }, finish_reason: 'stop' }];
    const model = await serve({ '/chat/completions': json(200, { choices }) });
    const { code, stdout } = await taskrun(['doctor'], { env: withModel(model.url) });
    expect(stdout).toMatch(/✓ Browser .* launches/);
    expect(stdout).toMatch(/✓ Model +small answered/);
    expect(code).toBe(0);
  });

  test('names each miss with its remedy', async () => {
    const model = await serve({ '*': json(401, { error: { message: 'Wrong credentials' } }) });
    const env = { ...withModel(model.url), TASKRUN_BROWSER_PATH: process.execPath };
    const { code, stdout } = await taskrun(['doctor'], { env });
    expect(stdout).toMatch(/✗ Browser +It does not launch.*\n +→ .*taskrun install/);
    expect(stdout).toMatch(/✗ Model .*Wrong credentials.*→ .*OPENAI_API_KEY/s);
    expect(code).toBe(3);
  });

  test('points at a mistake in the config', async () => {
    const { code, stdout } = await taskrun(['doctor'], {
      cwd: project({ 'taskrun.config.yaml': 'wrokers: 2' }),
    });
    expect(stdout).toMatch(/✗ Config +taskrun.config.yaml:1:1/);
    expect(code).toBe(3);
  });
});
