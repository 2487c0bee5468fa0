import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { until } from '../batch/desk.js';
import { installRedis, startRedis } from '../batch/redis.js';
import { afterFile } from '../support/cleanup.js';
import { freePort, launch, project, serve, taskrun } from '../support/index.js';
import { startStandInModel, yes } from '../support/stand-in-model.js';
import { leaksIn, planted } from './leaks.js';

const CODES = ['ann', 'bob', 'cy'].map((name) => [name, planted(name)]);

test('a column that a killed task typed into a password field is a secret in every row after a resume', async () => {
  let kill = () => {};
  const site = await serve({
    '/': '<form method=post action=/in><label>Code <input type=password></label><button>Go</button></form>',
    '/in': () => {
      kill();
      return `<p>Codes: ${CODES.map(([, code]) => code).join(', ')}</p>`;
    },
  });
  const files = {
    'rows.csv': ['name,code', ...CODES].join('\n'),
    'a.yaml': `
url: ${site.url}/?\${row.name}
rows: rows.csv
steps: [{ fill: Code, with: "\${row.code}" }, { click: Go }, { extract: { codes: { css: p } } }]
accept: { see: Codes }`,
  };
  const cwd = project(files);
  const first = launch(['a.yaml', '--workers', '1'], { cwd });
  kill = () => first.child.kill('SIGKILL');
  const killed = await first.ended;
  kill = () => {};
  const resumed = await taskrun(['a.yaml', '--workers', '1', '--resume'], { cwd });

  const results = readFileSync(join(killed.dir, 'results.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(results.map(({ row, error, data }) => [row.name, row.code, error?.code ?? data.codes])).toEqual([
    ['ann', '[secret]', 'INTERRUPTED'],
    ['bob', '[secret]', 'Codes: [secret], [secret], [secret]'],
    ['cy', '[secret]', 'Codes: [secret], [secret], [secret]'],
  ]);
  expect(leaksIn(cwd, files, { console: killed.stdout + resumed.stdout + resumed.stderr })).toEqual([]);
});

test.skipIf(installRedis() && !process.env.CI)(
  "a queue's worker keeps the secrets of rows and specs that it has yet to see from its model",
  async () => {
    const site = await serve({
      '/': `<h1>All the codes that there are</h1>${CODES.map(([, code]) => code).join(', ')}, Kv93-later-spec`,
    });
    const model = await startStandInModel(yes('All the codes that there are'));
    const env = { ...model.env, LATER: 'Kv93-later-spec' };
    const redis = await startRedis(await freePort());
    afterFile(model.close);
    afterFile(redis.stop);
    const files = {
      'rows.csv': ['name,code', ...CODES].join('\n'),
      'a.yaml': `
url: ${site.url}/?\${row.name}
rows: rows.csv
secrets: [row.code]
accept: [{ verify: There are codes }]`,
      'b.yaml': `url: ${site.url}/\nsecrets: [LATER]\naccept: { see: All the codes }`,
    };
    const cwd = project(files);
    const worker = launch(['worker', '--queue', redis.url, '--workers', '1'], { env });
    await until(() => worker.output.stdout.includes('Waiting for tasks'));
    const run = await taskrun(['a.yaml', 'b.yaml', '--queue', redis.url], { cwd, env });
    worker.child.kill();
    await worker.ended;

    expect(run.code, run.stdout + run.stderr).toBe(0);
    const prompts = model.requests.map(({ prompt }) => prompt).join();
    expect(prompts).toContain('[secret], [secret], [secret]');
    expect(prompts).not.toContain(env.LATER);
    expect(leaksIn(cwd, files, { prompts, console: run.stdout + worker.output.stdout })).toEqual([]);
  },
);

test('a misspelt option is quoted without the password in its value', async () => {
  const run = await taskrun(['validate', '--qeue=redis://ann:Zq7-sesame-41@127.0.0.1'], { cwd: project({}) });
  expect(run.stderr).toContain("unknown option '--qeue=redis://ann:");
  expect(run.stderr).not.toContain('sesame');
});
