import { describe, expect, test } from 'vitest';
import { load, onlyProblemOf, problemsOf, specOf, VALID, withSteps } from './load.js';

const kinds = (checks) => checks.map(({ kind }) => kind);

describe('reading', () => {
  test('a spec has defaults for all that it leaves out', async () => {
    expect(await specOf(VALID)).toMatchObject({
      path: 'a.yaml',
      name: 'a',
      tags: [],
      vars: {},
      secrets: [],
      limits: { step: 15_000, task: 300_000, modelCalls: 50 },
      browser: {},
    });
  });

  test('url and extract become the first and last steps, at their own lines', async () => {
    const { steps } = await specOf(
      'extract:\n  total: .total\nsteps:\n  - click: Pay\nurl: /cart\naccept: { see: Paid }\n',
    );
    expect(steps.map(({ verb, at }) => [verb, at.line, at.column])).toEqual([
      ['goto', 5, 1],
      ['click', 4, 5],
      ['extract', 1, 1],
    ]);
  });

  test('any step takes the options, with its claim last among its checks', async () => {
    const { steps } = await specOf(
      withSteps(
        '- verify: It is saved',
        '  name: Save it',
        '  click: Save',
        '  if: { see: Draft }',
        '  expect: [{ see: Saved }]',
        '  optional: true',
        '  timeout: 1m 30s',
        '  retries: 2',
      ),
    );
    expect(steps).toMatchObject([
      { verb: 'click', name: 'Save it', optional: true, timeout: 90_000, retries: 2 },
    ]);
    expect([kinds(steps[0].if), kinds(steps[0].expect)]).toEqual([['see'], ['see', 'verify']]);
  });

  test('expect and verify are verbs when there is no other', async () => {
    const { steps } = await specOf(
      withSteps('- expect: { see: A }', '- verify: B', '- { expect: { see: A }, verify: B }'),
    );
    expect(steps.map((step) => [step.verb, step.expect && kinds(step.expect)])).toEqual([
      ['expect', undefined],
      ['verify', undefined],
      ['expect', ['verify']],
    ]);
  });

  test('a bare verb has three spellings', async () => {
    const { steps } = await specOf(withSteps('- back', '- back:', '- back: true'));
    expect(steps.map(({ verb, args }) => ({ verb, args }))).toEqual(
      Array(3).fill({ verb: 'back', args: steps[2].args }),
    );
  });

  test('simple checks may share a mapping', async () => {
    const { accept } = await specOf('url: /\naccept:\n  url: /done\n  see: Thanks\n  verify: It is paid\n');
    expect(accept.map(({ kind, at }) => [kind, at.line])).toEqual([
      ['url', 3],
      ['see', 4],
      ['verify', 5],
    ]);
  });
});

describe('a mistake gets one message that says what to write', () => {
  test.each([
    [['- clcik: Save'], /Unknown verb `clcik`. Did you mean `click`\?/],
    [['- clik: Save', '  expect: { see: Saved }'], /Unknown verb `clik`. Did you mean `click`\?/],
    [['- teleport: home'], /Unknown verb `teleport`. The verbs are .*click/],
    [['- click: Save', '  fill: Name'], /one verb, but this has both `click` and `fill`/],
    [['- with: Ann'], /no verb.*remove its dash/],
    [['- Book the cheapest flight'], /plain words needs a model.*`click: Sign in`/],
    [['- do: Book the cheapest flight'], /plain words needs a model.*`click: Sign in`/],
    [['- click'], /`click` needs a colon and a value/],
    [['- see: Thanks'], /is a check, not a verb/],
    [['- back: false'], /`back` takes no value/],
    [['- fill: Name'], /`fill` needs `with`/],
    [['- fill: Name', '  wiht: Ann'], /Did you mean `with`\?/],
    [['- click: { label: Save, timeout: 3s }'], /`timeout` belongs to the step/],
    [['- click: { lable: Save }'], /Did you mean `label`\?/],
    [['- extract: { a: { form: .a } }'], /Did you mean `from`\?/],
    [['- { click: Save, verify: It is saved, in: .toast }'], /`expect: \{ verify: …, in: … \}`/],
    [['- click: ""'], /`click` is empty/],
    [['- click: Save', '  timeout: 5'], /`timeout` takes a time with its unit/],
    [['- click: Save', '  optional: yes'], /takes `true` or `false`, not `yes`/],
    [['- click: Save', '  retries: -1'], /at least 0/],
    [['- click: Save', '  button: rigth'], /Did you mean `right`\?/],
    [['- expect: Thanks'], /`\{ see: "Thanks" \}`/],
    [['- expect: { sea: Thanks }'], /Unknown check `sea`. Did you mean `see`\?/],
    [['- expect: { minLength: 3 }'], /`minLength` goes with `\w+` or `\w+`/],
    [['- expect: { element: .toast, see: Saved }'], /two checks/],
    [['- expect: {}'], /check is empty/],
    [['- expect: []'], /`expect` is empty/],
    [['click: Save'], /`steps` takes a list.*dash/],
  ])('%j', async (lines, message) => expect(await onlyProblemOf(withSteps(...lines))).toMatch(message));

  test.each([
    ['acept: { see: Done }\nurl: /', /^a\.yaml:1:1 Unknown key `acept`. Did you mean `accept`\?/],
    [`${VALID}limits: { step: 0s }`, /from 1ms to 24h/],
    [`${VALID}browser: { timezone: Mars/Olympus }`, /not a time zone/],
    [`${VALID}browser: { locale: en_US }`, /not a locale/],
    [`${VALID}secrets: [my password]`, /names of environment variables/],
    ['goal: Book a flight', /a model plans them from the `goal`, but none is set/],
  ])('%j', async (text, message) => expect(await onlyProblemOf(text)).toMatch(message));

  test('every mistake in every file is reported, in order', async () => {
    const problems = await problemsOf(
      {
        'a.yaml': withSteps('- goto: ${vars.nope}', '- clik: A', '- click: #b', '- use: _gone.yaml'),
        'b.yaml': 'url: "/\n',
        'taskrun.config.yaml': 'workers: many\n',
      },
      { files: ['b.yaml', 'a.yaml'] },
    );
    const places = problems.map((problem) => problem.split(':', 2).join(':'));
    expect(places).toEqual([
      'a.yaml:3',
      'a.yaml:4',
      'a.yaml:5',
      'a.yaml:6',
      'b.yaml:1',
      'taskrun.config.yaml:1',
    ]);
  });
});

describe('a spec that nothing could fail', () => {
  const flow = { '_flow.yaml': 'steps: [{ expect: { see: In } }]' };

  test.each([
    'steps: [{ click: Save }]',
    'steps: [{ click: Save, expect: { see: Saved }, optional: true }]',
    'steps: [{ repeat: [{ expect: { see: A } }], until: { see: B }, max: 2, optional: true }]',
    'steps: [{ use: _flow.yaml }]',
  ])('is refused: %s', async (text) => {
    expect(await onlyProblemOf({ ...flow, 'a.yaml': text })).toContain('Nothing could fail this spec');
  });

  test.each([
    'steps: [{ click: Save, expect: { see: Saved } }]',
    'steps: [{ verify: It is saved }]',
    'steps: [{ repeat: [{ expect: { see: A } }], until: { see: B }, max: 2 }]',
    'steps: [{ use: _flow.yaml, expect: { see: In } }]',
  ])('is not this: %s', async (text) => {
    expect((await load({ ...flow, 'a.yaml': text })).specs).toHaveLength(1);
  });

  test('a goal needs a model or a lock to run, but not to be inspected', async () => {
    const text = 'url: /\ngoal: The shop is open\n';
    expect(await onlyProblemOf(text, { env: { OPENAI_API_KEY: 'k' } })).toMatch(
      /^a\.yaml:2:1 .*TASKRUN_MODEL/,
    );
    const specs = await Promise.all([
      specOf(text, { env: { TASKRUN_MODEL: 'm' } }),
      specOf(text, { purpose: 'inspect' }),
      specOf({ 'a.yaml': text, 'a.lock.json': '{}' }),
    ]);
    expect(specs.map(({ goal }) => goal.text)).toEqual(Array(3).fill('The shop is open'));
  });
});
