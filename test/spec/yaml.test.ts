import { describe, expect, test } from 'vitest';
import { onlyProblemOf, problemsOf, specOf, VALID, withSteps } from './load.js';

describe('text stays as typed', () => {
  test.each(['007', '1.10', 'no', 'True', '0x1F', '1e3', '.inf', '2026-01-02', '12:30', 'a#b'])(
    '%s',
    async (typed) => {
      const spec = await specOf(`vars:\n  x: ${typed}\n${withSteps('- fill: Code', `  with: ${typed}`)}`);
      expect(spec.vars.x).toBe(typed);
      expect(spec.steps[0].args).toMatchObject({ with: typed });
    },
  );

  test.each(['Thanks # shown last', 'Thanks  #1 of 2', 'Thanks # 2nd page', '"Thanks" #quoted'])(
    'a real comment is left out of %s',
    async (typed) => expect((await specOf(`name: ${typed}\n${VALID}`)).name).toBe('Thanks'),
  );
});

describe('where YAML has bitten, one message says what to write', () => {
  test.each([
    [['- click: #submit'], '`click: "#submit"`'],
    [['- click:', '    - #submit', '    - Save'], '`"#submit"`'],
    [['- expect:', '    see: Order #123 approved'], '`see: "Order #123 approved"`'],
    [['- expect:', '    see: Invoice # 1042'], '`see: "Invoice # 1042"`'],
    [['- { fill: Name, with: ${row.x} }'], '`"${row.x}"`'],
    [['- expect: { see: Hello ${vars.x}! }'], '`"Hello ${vars.x}!"`'],
    [['- fill: Username:', '  with: ann'], '`fill: "Username:"`'],
    [['- click: Step 1: Address'], '`click: "Step 1: Address"`'],
    [['- click: [name=q]'], '`click: "[name=q]"`'],
    [['- click: [data-save]'], '`click: "[data-save]"`'],
    [['- click: [name=q] button'], '`click: "[name=q] button"`'],
    [['- click: { css: input[name=q] }'], '`"input[name=q]"`'],
    [['- click: { css: #save }', '- back'], '`"#save"`'],
    [['- click: { text: Save, then leave }'], 'quotes around text that has a comma'],
    [['- click: { text: Save', '- back'], '`{` is not closed'],
    [['- click: "Save', '- back'], 'quote is not closed'],
    [["- click: 'Ann's cart'"], '`click: "Ann\'s cart"`'],
    [['- click: @ann'], '`click: "@ann"`'],
    [['- click: *Required'], 'put it in quotes'],
    [['- click: !important news'], 'quotes'],
    [['- click: &amp; more'], '`"&amp; more"`'],
    [['- click: > Next'], '`click: "> Next"`'],
    [['- click: “Sign in”'], '`"Sign in"`'],
    [['- click：登录'], 'full-width'],
    [['- click:Save'], '`click: Save`'],
    [['- click:\u00a0Save'], 'U+00A0'],
    [['- fill: Name', '  with: null'], '`"null"`'],
    [['- fill: Name', '  with:'], '`with` is empty'],
    [['- fill: Name', '  with: {{ name }}'], 'quotes'],
    [['- click: { css: a, matches: "\\d+" }'], 'single quotes'],
    [['- click: { css: a, matches: "\\bInv" }'], 'single quotes'],
  ])('%j', async (lines, advice) => {
    const problem = await onlyProblemOf(withSteps(...lines));
    expect(problem).toMatch(/^a\.yaml:[34]:/);
    expect(problem).toContain(advice);
  });

  test.each([
    ['a tab', `${VALID}steps:\n\t- back\n`, /^a\.yaml:4:1 .*tab/],
    ['a full-width colon', `name：登录\n${VALID}`, /^a\.yaml:1:1 .*full-width/],
    ['a key too far in', withSteps('- fill: Name', '    with: Ann'), /^a\.yaml:4:7 .*line up/],
    ['a key too far out', withSteps('- fill: Name', 'with: Ann'), /^a\.yaml:4:\d .*line up/],
    ['a repeated key', `${VALID}url: /again\n`, /^a\.yaml:3:1 `url` is already set on line 1/],
    ['two documents', `${VALID}---\n${VALID}`, /^a\.yaml:3:1 A second YAML document/],
    ['a list', '- click: Save\n', /goes under `steps:`/],
    ['only a comment', '# to do\n', /does nothing/],
  ])('%s', async (_, text, message) => expect(await onlyProblemOf(text)).toMatch(message));

  test('each line that breaks the parser has its own message', async () => {
    const problems = await problemsOf(withSteps('- click: @ann', '- back', '- click: Step 1: Go'));
    expect(problems.map((problem) => problem.split(':')[1])).toEqual(['3', '5']);
  });
});

describe('files as people save them', () => {
  const text = `name: Café 登录\n${withSteps('- click: Save')}`;
  const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');

  test.each([
    ['a byte-order mark', `\ufeff${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['UTF-16 LE', utf16],
    ['UTF-16 BE', Buffer.from(utf16).swap16()],
    ['a closing ---', `${text}---\n`],
  ])('%s', async (_, bytes) => {
    const spec = await specOf({ 'a.yaml': bytes });
    expect(spec.name).toBe('Café 登录');
    expect(spec.steps[0].at).toEqual({ file: 'a.yaml', line: 4, column: 5, source: '  - click: Save' });
  });

  test.each([
    ['Latin-1', Buffer.from(`name: Café\n${VALID}`, 'latin1')],
    ['unmarked UTF-16', Buffer.from(VALID, 'utf16le')],
  ])('%s is refused', async (_, bytes) => {
    expect(await onlyProblemOf({ 'a.yaml': bytes })).toMatch(/^a\.yaml is not UTF-8/);
  });
});

test('aliases repeat, and merged keys give way to written ones', async () => {
  const { steps } = await specOf(
    withSteps('- &name { fill: Name, with: Ann, timeout: 2s }', '- *name', '- with: Bob', '  <<: *name'),
  );
  expect(steps.map(({ args, timeout }) => [args.with, timeout])).toEqual([
    ['Ann', 2000],
    ['Ann', 2000],
    ['Bob', 2000],
  ]);
});

describe('limits', () => {
  test('an alias bomb', async () => {
    const levels = Array.from({ length: 30 }, (_, n) => `  v${n + 1}: &v${n + 1} [*v${n}, *v${n}, *v${n}]\n`);
    expect(await onlyProblemOf(`${VALID}vars:\n  v0: &v0 [x]\n${levels.join('')}`)).toContain(
      'aliases in this file expand',
    );
  });

  test('an alias inside its own anchor', async () => {
    expect(await onlyProblemOf(`${VALID}vars: &v { x: *v }\n`)).toContain('`*v`');
  });

  test('a file over 1 MB', async () => {
    expect(await onlyProblemOf(VALID + '#'.repeat(2 ** 20))).toContain('larger than the limit of 1 MB');
  });

  test('endless nesting', async () => {
    expect(await onlyProblemOf(`vars: ${'['.repeat(1_000_000)}`)).toContain('nested more than 100');
  });

  test('an endless list', async () => {
    expect(await onlyProblemOf(`steps:\n${'- x\n'.repeat(250_000)}`)).toContain('limit of 10000 items');
  });
});
