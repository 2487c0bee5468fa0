import { describe, expect, test } from 'vitest';
import { load, onlyProblemOf, VALID } from './load.js';

const FILES = {
  'specs/b.yaml': `name: Pay (card)\ntags: [smoke, shop]\n${VALID}`,
  'specs/a.yml': `tags: slow\n${VALID}`,
  'specs/deep [1]/c.yaml': VALID,
  'specs/_login.yaml': VALID,
  'specs/_drafts/d.yaml': VALID,
  'specs/b.lock.json': '{}',
  'specs/notes.md': '',
  'specs/taskrun.config.yaml': 'workers: 1',
  'specs/node_modules/x/e.yaml': 'not: a spec',
  'empty/notes.md': '',
};
const ALL = ['a.yml', 'b.yaml', 'deep [1]/c.yaml'];

async function found(files, options = {}) {
  const { specs } = await load(FILES, { files, ...options });
  return specs.map(({ path }) => path.replace('specs/', ''));
}

test.each([
  [['specs'], ALL],
  [['.'], ALL],
  [['specs/**/*'], ALL],
  [['specs/*.yaml'], ['b.yaml']],
  [['specs/*.{yml,yaml}'], ['a.yml', 'b.yaml']],
  [['specs/deep [1]'], ['deep [1]/c.yaml']],
  [
    ['specs/b.yaml', 'specs/a.yml', './specs/b.yaml'],
    ['b.yaml', 'a.yml'],
  ],
  [['specs/_login.yaml'], ['_login.yaml']],
  [['specs/_drafts'], ['_drafts/d.yaml']],
  [['specs/_drafts/*.yaml'], ['_drafts/d.yaml']],
])('%j finds %j', async (files, paths) => expect(await found(files)).toEqual(paths));

test("a shell's expansion is filtered as the glob would be", async () => {
  const names = [
    '_drafts',
    '_drafts/d.yaml',
    '_login.yaml',
    'b.lock.json',
    'b.yaml',
    'notes.md',
    'taskrun.config.yaml',
  ];
  expect(await found(names.map((name) => `specs/${name}`))).toEqual(['b.yaml']);
});

test.each([
  [['specs', 'specs/bb.yaml'], /no file `specs\/bb.yaml`. Did you mean `b.yaml`\?/],
  [['specs/b'], /Did you mean `b.yaml`\?/],
  [['specs', 'other/*.yaml'], /No spec matches `other\/\*.yaml`/],
  [['empty'], /no spec in `empty`/],
  [['specs/taskrun.config.yaml'], /config files.* are skipped/],
  [[], /Name the specs/],
])('%j is refused', async (files, message) => expect(await onlyProblemOf(FILES, { files })).toMatch(message));

describe('filters', () => {
  test.each([
    [{ tags: ['smoke', 'slow'] }, ['a.yml', 'b.yaml']],
    [{ grep: 'pay (card)' }, ['b.yaml']],
    [{ grep: '^pay|deep' }, ['b.yaml', 'deep [1]/c.yaml']],
    [{ tags: ['slow', 'shop'], grep: 'pay' }, ['b.yaml']],
  ])('%j', async (options, paths) => expect(await found(['specs'], options)).toEqual(paths));

  test('that leave nothing are refused', async () => {
    const problem = await onlyProblemOf(FILES, { files: ['specs'], tags: ['smok'] });
    expect(problem).toBe('No spec matches `--tag smok`. The tags in use are shop, slow and smoke.');
  });

  test('a spec that is left out needs no secrets, but must be well written', async () => {
    const options = { files: ['.'], tags: ['smoke'] };
    const smoke = { 'a.yaml': `tags: smoke\n${VALID}` };
    const secret = 'secrets: [KEY]\nurl: ${secrets.KEY}\naccept: { see: A }';
    expect((await load({ ...smoke, 'b.yaml': secret }, options)).specs).toHaveLength(1);
    expect(await onlyProblemOf({ ...smoke, 'b.yaml': `tag: smoke\n${VALID}` }, options)).toContain('`tags`');
  });
});
