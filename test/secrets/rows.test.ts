import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launch } from '../support/command.js';
import { project, serve, taskrun } from '../support/index.js';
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
