import { describe, expect, test } from 'vitest';
import { onlyProblemOf, problemsOf, specOf, VALID, withSteps } from './load.js';

const VARS = 'vars:\n  city: Oslo\n  user: { name: Ann, zip: 007 }\n  cities: [Oslo, 1.10]\n';

describe('names', () => {
  test.each([
    '${vars.city}',
    '${ vars.user.name }',
    '${vars.cities[1]} ${vars.cities[-1]} ${vars.cities[*]}',
    '${task.id}',
    '${today} ${today+7d} ${today-2w}',
    '$${vars.nope} costs $5 {net}',
  ])('%s is known', async (text) => {
    expect((await specOf(`${VARS}steps: [reload]\ngoal: ${text}\naccept: { see: Done }`)).goal.text).toBe(
      text,
    );
  });

  test.each([
    ['${vars.ctiy}', 'Did you mean `city`?'],
    ['$${vars.city}', 'write `$$${vars.city}`'],
    ['${city}', 'Did you mean `${vars.city}`?'],
    ['${var.city}', 'Did you mean `${vars.city}`?'],
    ['${vars.user.nmae}', 'Did you mean `name`?'],
    ['${vars.cities[2]}', 'list of 2'],
    ['${vars.city.name}', 'It is text.'],
    ['${vars.constructor}', 'There is no var'],
    ['${item}', 'only inside'],
    ['${row.x}', 'no rows'],
    ['${env.HOME}', '`${secrets.NAME}`'],
    ['${today+7}', '`${today+7d}`'],
    ['${task.name}', '`${task.id}`'],
    ['${vars.city', 'not closed'],
    ['${}', 'not a value'],
  ])('%s is refused', async (text, advice) => {
    expect(await onlyProblemOf(VARS + withSteps(`- goto: /a/${text}`))).toContain(advice);
  });

  test('the position is that of the name', async () => {
    expect(await onlyProblemOf(withSteps('- goto: /a/${vars.x}'))).toMatch(/^a\.yaml:3:14 /);
  });
});

describe('data is known once it has been extracted', () => {
  test("in a step's own expect, later steps and accept, wherever they are written", async () => {
    const spec = await specOf(
      'accept: { see: "${data.b}" }\nextract: { b: .b }\nsteps:\n' +
        '  - { expect: { see: "${data.a}" }, extract: { a: .a } }\n  - goto: ${data.a}\n',
    );
    expect(spec.steps).toHaveLength(3);
  });

  test.each([
    ['before', ['- goto: ${data.a}', '- extract: { a: .a }']],
    ['in its own if', ['- extract: { a: .a }', '  if: { see: "${data.a}" }']],
    [
      'earlier in a loop',
      ['- forEach: [x]', '  steps:', '    - goto: ${data.a}', '    - extract: { a: .a }'],
    ],
  ])('not %s', async (_, lines) => {
    expect(await onlyProblemOf(withSteps(...lines))).toContain('Nothing named `a` has been extracted');
  });

  test('a misspelt extract does not make its names look wrong too', async () => {
    expect(await onlyProblemOf(withSteps('- extrct: { a: .a }', '- goto: ${data.a}'))).toContain('`extract`');
  });
});

test('item is known inside a loop, and not after it', async () => {
  const text = withSteps('- forEach: [x]', '  steps:', '    - goto: ${item.url}', '- goto: ${item}');
  expect(await onlyProblemOf(text)).toMatch(/^a\.yaml:6:/);
});

describe('secrets', () => {
  const text = `secrets: [PASS, SPARE]\n${withSteps('- fill: Password', '  with: ${secrets.PASS}')}`;

  test('must be listed', async () => {
    const problem = await onlyProblemOf(withSteps('- goto: ${secrets.HOME}'), { env: { HOME: '/' } });
    expect(problem).toContain('`secrets: [HOME]`');
  });

  test('must be set and not empty, if used', async () => {
    expect(await onlyProblemOf(text)).toContain('`PASS` is not set');
    expect(await onlyProblemOf(text, { env: { PASS: '' } })).toContain('`PASS` is empty');
  });

  test('are named in the spec, and never filled in', async () => {
    const spec = await specOf(text, { env: { PASS: 'hunter2' } });
    expect(spec.secrets).toEqual(['PASS', 'SPARE']);
    expect(JSON.stringify(spec)).not.toContain('hunter2');
  });

  test('need no value to be inspected', async () => {
    expect((await specOf(text, { purpose: 'inspect' })).secrets).toContain('PASS');
  });
});

describe('vars', () => {
  test('may be lists and mappings of text', async () => {
    expect((await specOf(VARS + VALID)).vars).toEqual({
      city: 'Oslo',
      user: { name: 'Ann', zip: '007' },
      cities: ['Oslo', '1.10'],
    });
  });

  test('may use later vars, but not data', async () => {
    const text = `${VALID}vars:\n  a: \${vars.b} \${today}\n  b: \${data.x}\nextract: { x: .x }`;
    expect(await onlyProblemOf(text)).toMatch(/^a\.yaml:5:.* before the first step/);
  });

  test('may not form a circle', async () => {
    const text = `${VALID}vars:\n  a: \${vars.b}\n  b: ["\${vars.a}"]\n`;
    expect(await onlyProblemOf(text)).toContain('a → b → a');
  });

  test('may not multiply without bound', async () => {
    const levels = Array.from({ length: 40 }, (_, n) => `  v${n + 1}: \${vars.v${n}}\${vars.v${n}}\n`);
    expect((await problemsOf(`${VALID}vars:\n  v0: x\n${levels.join('')}`))[0]).toContain('limit of 1 MB');
  });
});

describe('--var', () => {
  test('is plain text, and wins', async () => {
    const spec = await specOf(VARS + VALID, { vars: { city: '${secrets.KEY}' } });
    expect(spec.vars.city).toBe('$${secrets.KEY}');
  });

  test.each(['url: ${vars.x}\naccept: { see: A }', 'url: /\naccept: { that: $vars.x = "1" }'])(
    'may set a var that is only used: %j',
    async (text) => expect((await specOf(text, { vars: { x: '1' } })).vars).toEqual({ x: '1' }),
  );

  test('that nothing declares or uses is refused', async () => {
    expect(await onlyProblemOf(VARS + VALID, { vars: { ctiy: 'Rome' } })).toMatch(
      /--var sets `ctiy`.*`city`/,
    );
  });
});
