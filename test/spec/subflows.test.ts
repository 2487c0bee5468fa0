import { expect, test } from 'vitest';
import { onlyProblemOf, problemsOf, specOf, withSteps } from './load.js';

const flowOf = (step) => step.args.flow;

test('a path is relative to the file that uses it, and positions point into the sub-flow', async () => {
  const spec = await specOf({
    'a.yaml': withSteps('- use: flows/_outer.yaml'),
    'flows/_outer.yaml': '- use: _inner.yaml\n',
    'flows/_inner.yaml': 'accept: { see: In }\nextract: { who: .who }\nsteps: [back]\nurl: /login\n',
  });
  const { path, steps } = flowOf(flowOf(spec.steps[0]).steps[0]);
  expect(path).toBe('flows/_inner.yaml');
  expect(steps.map(({ verb, at }) => `${verb} ${at.file}:${at.line}`)).toEqual([
    'goto flows/_inner.yaml:4',
    'back flows/_inner.yaml:3',
    'extract flows/_inner.yaml:2',
    'expect flows/_inner.yaml:1',
  ]);
});

test("a sub-flow sees its caller's names, and hands back its data and secrets", async () => {
  const spec = await specOf(
    {
      'a.yaml': `vars: { site: s }\nsecrets: [OUTER]\n${withSteps(
        '- forEach: [x]',
        '  steps: [{ use: _f.yaml, vars: { user: ann } }, { goto: "${data.who}" }]',
      )}`,
      '_f.yaml':
        'vars: { role: admin }\nsecrets: [INNER]\nextract: { who: .who }\n' +
        'url: ${vars.site}${vars.user}${vars.role}${item}${secrets.OUTER}${secrets.INNER}\n',
    },
    { env: { OUTER: '1', INNER: '2' } },
  );
  expect(spec.secrets).toEqual(['OUTER', 'INNER']);
});

test('its own vars are defaults, and stay its own', async () => {
  const flow = { '_f.yaml': 'vars: { user: bob, role: admin }\nsteps: [back]' };
  const spec = await specOf({ ...flow, 'a.yaml': `vars: { user: ann }\n${withSteps('- use: _f.yaml')}` });
  expect(flowOf(spec.steps[0]).vars).toEqual({ role: 'admin' });
  const outside = withSteps('- use: _f.yaml', '- goto: ${vars.role}');
  expect(await onlyProblemOf({ ...flow, 'a.yaml': outside })).toContain('no var `role`');
});

test('a missing var names the step that should pass it', async () => {
  const problem = await onlyProblemOf({
    'a.yaml': withSteps('- use: _f.yaml'),
    '_f.yaml': 'url: ${vars.user}',
  });
  expect(problem).toMatch(/^_f\.yaml:1:6 .*a\.yaml:3:/);
});

test('a mistake in a sub-flow is reported once, however often it is used', async () => {
  const user = withSteps('- use: _f.yaml', '- use: _f.yaml');
  const files = { 'a.yaml': user, 'b.yaml': user, '_f.yaml': '- clik: A\n- goto: ${item}' };
  expect(await problemsOf(files, { files: ['.'] })).toHaveLength(2);
});

test.each([
  ['a missing file', '_logn.yaml', /no file `_logn.yaml`. Did you mean `_login.yaml`\?/],
  ['a circle', '_login.yaml', /a\.yaml → _login\.yaml → a\.yaml/],
  ['a value in the path', '${today}.yaml', /cannot hold a `\$\{…\}` value/],
  ['an empty file', '_empty.yaml', /has no steps/],
])('%s is refused', async (_, path, message) => {
  const files = { 'a.yaml': withSteps(`- use: ${path}`), '_login.yaml': '- use: a.yaml', '_empty.yaml': '' };
  expect(await onlyProblemOf(files)).toMatch(message);
});

test.each([
  [30, 1, /nested more than 20 deep/],
  [15, 10, /limit of 1 MB/],
])('%i levels of %i uses are refused at the top', async (levels, uses, message) => {
  const files = { 'a.yaml': withSteps('- use: _0.yaml'), [`_${levels}.yaml`]: '- back' };
  for (let n = 0; n < levels; n++) files[`_${n}.yaml`] = `- use: _${n + 1}.yaml\n`.repeat(uses);
  const problem = await onlyProblemOf(files);
  expect(problem).toMatch(/^a\.yaml:3:/);
  expect(problem).toMatch(message);
});

test('inspected by itself, a sub-flow may use whatever a caller could give it', async () => {
  const options = { files: ['_f.yaml'], purpose: 'inspect' };
  const spec = await specOf({ '_f.yaml': '- goto: ${vars.a}${item}${data.b}${secrets.C}' }, options);
  expect(spec.steps).toHaveLength(1);
  expect(await onlyProblemOf({ '_f.yaml': '- goot: /' }, options)).toContain('`goto`');
});
