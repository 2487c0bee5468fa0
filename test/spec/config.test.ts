import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadProject, loadSettings } from '../../src/spec/index.js';
import { project } from '../support/project.js';
import { onlyProblemOf, specOf, VALID } from './load.js';

const CONFIG = 'taskrun.config.yaml';
const settingsOf = (files, options = {}) => loadSettings({ cwd: project(files), env: {}, ...options });

test('with no config, settings are the defaults', async () => {
  const cwd = project();
  const { workers, ...rest } = await loadSettings({ cwd, env: {} });
  expect([1, 2, 3, 4]).toContain(workers);
  expect(rest).toEqual({
    out: join(cwd, 'reports'),
    privateDir: join(cwd, '.taskrun'),
    secrets: [],
    trace: false,
    bail: false,
    headed: false,
    frozen: false,
    screenshots: 'auto',
    verify: 'new',
    env: {},
  });
});

describe('precedence', () => {
  test('flags, then the profile, then the spec, then the rest of the config', async () => {
    const spec = await specOf(
      {
        [CONFIG]: `baseUrl: http://base.test
vars: { a: config, b: config, c: config, d: config }
secrets: [ONE]
limits: { step: 1s, task: 1m, modelCalls: 1 }
browser: { locale: de, viewport: 800x600 }
profiles:
  ci: { baseUrl: "http://ci.test/app", vars: { a: profile, b: profile }, limits: { step: 3s } }`,
        'a.yaml': `${VALID}vars: { a: spec, b: spec, c: spec }
secrets: [TWO]
limits: { step: 2s, task: 2m }
browser: { locale: fr }`,
      },
      { profile: 'ci', vars: { a: 'flag' } },
    );
    expect(spec).toMatchObject({
      baseUrl: 'http://ci.test/app',
      vars: { a: 'flag', b: 'profile', c: 'spec', d: 'config' },
      secrets: ['ONE', 'TWO'],
      limits: { step: 3000, task: 120_000, modelCalls: 1 },
      browser: { locale: 'fr', viewport: { width: 800, height: 600 } },
    });
  });

  test('the environment beats the profile, and a flag beats the config', async () => {
    const config = `workers: 2
screenshots: off
model: { name: base, maxTokens: 9, timeout: 2m, baseUrl: "http://base.test/v1" }
profiles: { ci: { workers: 3, verify: all, model: { name: profile, visionName: eye } } }`;
    const env = { OPENAI_MODEL_NAME: 'env', OPENAI_API_BASE: 'http://env.test/v1', OPENAI_API_KEY: 'k' };
    expect(await settingsOf({ [CONFIG]: config }, { profile: 'ci', workers: 7, env })).toMatchObject({
      workers: 7,
      screenshots: 'off',
      verify: 'all',
      model: {
        name: 'env',
        visionName: 'eye',
        baseUrl: 'http://env.test/v1',
        apiKey: 'k',
        maxTokens: 9,
        timeout: 120_000,
      },
    });
  });

  test('a model is set only when it is named', async () => {
    const env = { OPENAI_API_KEY: 'k', OPENAI_BASE_URL: 'http://env.test', TASKRUN_MODEL: '' };
    expect((await settingsOf({ [CONFIG]: 'model: { maxTokens: 9 }' }, { env })).model).toBeUndefined();
  });
});

describe('.env', () => {
  test('a # inside a value is part of it', async () => {
    const { env } = await settingsOf({ '.env': '## Keys\nA=pass#word # old\nB="x #y"# z\n#C=1' });
    expect(env).toEqual({ A: 'pass#word', B: 'x #y' });
  });

  test('lies under the real environment, which it leaves alone', async () => {
    const dotEnv =
      '\ufeffFROM_DOT_ENV="a #b"\r\n  \r\nexport C=file\r\nB=file\r\nTASKRUN_MODEL=file\r\nTASKRUN_BROWSER_PATH=/b\r\n';
    const settings = await settingsOf({ '.env': dotEnv }, { env: { B: 'real', OPENAI_MODEL_NAME: 'real' } });
    expect(settings).toMatchObject({
      env: { FROM_DOT_ENV: 'a #b', B: 'real', C: 'file' },
      model: { name: 'real' },
      browserPath: '/b',
    });
    expect(process.env.FROM_DOT_ENV).toBeUndefined();
  });

  test('is passed over when it is a folder', async () => {
    expect((await settingsOf({ '.env/pyvenv.cfg': '' })).env).toEqual({});
  });
});

describe('finding the config', () => {
  const config = 'out: results\nserver: { command: npm start, url: "http://localhost:3000" }';

  test.each([
    ['above the working folder', 'e2e/specs', { files: ['a.yaml'] }],
    ['above the specs', '.', { files: ['e2e/specs'] }],
    ['by --config', '.', { files: ['b.yaml'], config: `e2e/${CONFIG}` }],
  ])('%s', async (_, folder, options) => {
    const dir = project({
      [`e2e/${CONFIG}`]: config,
      'e2e/.env': 'A=1',
      'e2e/specs/a.yaml': VALID,
      'b.yaml': VALID,
    });
    const { specs, settings } = await loadProject({ cwd: join(dir, folder), env: {}, ...options });
    expect(settings).toMatchObject({
      out: join(dir, 'e2e/results'),
      server: { command: 'npm start', cwd: join(dir, 'e2e'), timeout: 60_000 },
      env: { A: '1' },
    });
    expect(specs[0].baseUrl).toBeUndefined();
  });

  test('specs under different configs are refused', async () => {
    const files = { [`x/${CONFIG}`]: '', 'x/a.yaml': VALID, [`y/${CONFIG}`]: '', 'y/a.yaml': VALID };
    expect(await onlyProblemOf(files, { files: ['.'] })).toContain('different configs');
  });
});

test.each([
  ['baseURL: http://a.test', {}, /^taskrun\.config\.yaml:1:1 .*Did you mean `baseUrl`\?/],
  ['baseUrl: localhost:3000', {}, /not a whole address/],
  ['baseUrl: ${vars.site}', {}, /not filled in here/],
  ['server: { command: npm start }', {}, /`server` needs `url`/],
  ['model: gpt', {}, /`model` takes a mapping/],
  ['vars: { a: "${vars.b}" }', {}, /^taskrun\.config\.yaml:1:13 There is no var `b`/],
  ['profiles: { ci: { workers: 0 } }', {}, /at least 1/],
  ['profiles: { staging: {} }', { profile: 'stagin' }, /Did you mean `staging`\?/],
  ['', { config: 'gone.yaml' }, /no such file/],
  ['', { env: { TASKRUN_MODEL: 'm', OPENAI_BASE_URL: 'localhost:1' } }, /OPENAI_BASE_URL/],
])('%j with %j is refused', async (config, options, message) => {
  expect(await onlyProblemOf({ [CONFIG]: config, 'a.yaml': VALID }, options)).toMatch(message);
});
