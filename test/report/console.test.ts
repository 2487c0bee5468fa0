import { PassThrough } from 'node:stream';
import { describe, expect, test, vi } from 'vitest';
import { consoleReporter, formatProblems } from '../../src/report/index.js';
import { project } from '../support/index.js';
import { check, eventsOf, failed, passed, step } from './sample.js';

function watch({ env = {}, isTTY = false } = {}) {
  const chunks = [];
  const stream = Object.assign(new PassThrough({ encoding: 'utf8' }), { isTTY });
  stream.on('data', (chunk) => chunks.push(chunk));
  const reporter = consoleReporter({ dir: project({ 'index.html': '' }), stream, env });
  return async (events = []) => {
    for (const event of events) await reporter.onEvent(event);
    return chunks.join('');
  };
}

describe('plain lines', () => {
  test('tasks for rows from another spec are announced once they are known', async () => {
    const show = watch();
    expect(await show([{ type: 'run.grew', tasks: 0 }])).toBe('');
    expect(await show([{ type: 'run.grew', tasks: 4 }])).toBe('Added 4 tasks for rows from another spec\n');
  });

  test('a failure shows every failed criterion with its line, then the screenshot', async () => {
    const checks = [
      check(),
      check({ name: 'title Shop', status: 'passed' }),
      check({ name: 'total', expected: '30', actual: '25', at: 'specs/shop.yaml:11:5', source: '  - total' }),
    ];
    const text = await watch()(eventsOf([failed({ checks })]));
    expect(text).toContain(`
    Not met: see Thank you
      expected: the page to show "Thank you"
      actual:   Card declined
      at specs/shop.yaml:9:5
      9 |   - see: Thank you
        |     ^

    Not met: total
      expected: 30
      actual:   25
      at specs/shop.yaml:11:5`);
    expect(text).toMatch(/screenshot: .*shots\/last\.jpg\n/);
    expect(text).not.toContain('title Shop');
    expect(text).not.toContain('\x1b');
  });

  test('a passed task shows its fallbacks, heals, retries and cost', async () => {
    const model = { calls: 2, inputTokens: 12_000, outputTokens: 80, cost: 0.00312 };
    const steps = [
      step({ via: 'fallback', chain: { entries: ['#pay', 'Pay'], winner: 1 } }),
      step({ via: 'healed', retried: ['it was covered'] }),
    ];
    const text = await watch()(eventsOf([passed({ steps, model })], { model }));
    expect(text).toMatch(/fallback: click Pay .*entry 2 of 2.*\n.*healed: .*\n.*retried: .*it was covered/);
    expect(text).toMatch(
      /1 passed in 1\.2s\n2 model calls, 12,000 tokens in, 80 out, cost 0\.0031\nReport: .*index\.html\n$/,
    );
  });

  test('an interrupted run says so', async () => {
    expect(await watch()(eventsOf([passed()], { interrupted: true }))).toContain('Interrupted: 1 passed');
  });
});

describe('on GitHub', () => {
  const env = { GITHUB_ACTIONS: 'true' };

  test('a failure is annotated at its line', async () => {
    const text = await watch({ env })(eventsOf([failed({ name: 'Pay: 5%, now' })]));
    expect(text).toMatch(
      /^::error file=specs\/shop\.yaml,line=9,col=5,title=Pay%3A 5%25%2C now::Not met.*%0A/m,
    );
  });

  test("a page's text is neither a command nor an escape", async () => {
    const text = 'x\n::stop-commands::a\r  ::warning::b ##[group]c \x1b]0;title\x07\x1b[2J\x9b2J\u202e';
    const result = failed({ name: text, row: { text }, checks: [check({ name: text, actual: text })] });
    const output = await watch({ env })([{ type: 'run.warned', message: text }, ...eventsOf([result])]);
    expect(output.match(/^ *::[\w-]+/gm)).toEqual(['::error']);
    expect(output).not.toMatch(/##\[|[^\P{Cc}\n]|\u202e/u);
  });
});

test('a terminal shows the running step, and ends on the summary', async () => {
  const tell = watch({ isTTY: true });
  const result = passed();
  const [runStarted, taskStarted, ...rest] = eventsOf([result]);
  await tell([runStarted, taskStarted, { type: 'step.entered', taskId: result.id, name: 'click Pay' }]);
  await vi.waitFor(
    async () => expect(await tell()).toMatch(/Buy a lamp › click Pay\n░+ 0 of 1 done/),
    10_000,
  );
  expect(await tell(rest)).toMatch(/index\.html\n$/);
});

describe('problems', () => {
  const frame = (source, word) => {
    const at = { file: 'a.yaml', line: 12, column: source.indexOf(word) + 1, source };
    return formatProblems([{ message: 'Unknown key.', at }]).split('\n');
  };

  test('the caret lines up after Chinese and tabs', () => {
    expect(frame('\t- { 点击: x, wiht: y }', 'wiht')).toEqual([
      'a.yaml:12:13: Unknown key.',
      '  12 |   - { 点击: x, wiht: y }',
      '     |                ^',
    ]);
  });

  test('a long line is cut around the caret', () => {
    const [, line, caret] = frame(`${'a'.repeat(5000)}HERE${'b'.repeat(5000)}`, 'HERE');
    expect(line).toMatch(/^ {2}12 \| …a{60}HEREb+…$/);
    expect(line.length).toBeLessThan(140);
    expect(caret.indexOf('^')).toBe(line.indexOf('HERE'));
  });

  test('one with no position is its message', () => {
    expect(formatProblems([{ message: 'One.' }, { message: 'Two.' }])).toBe('One.\n\nTwo.');
  });
});
