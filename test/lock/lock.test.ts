import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { UsageError } from '../../src/core/errors.js';
import { Lock, stepKey } from '../../src/lock/index.js';

const CLAIM = 'The order of ${row.name} went through';
const QUOTE = 'Order 1042 is confirmed';
const YES = { answer: 'yes', quote: QUOTE };

const at = (line) => ({ file: 'shop.yaml', line, column: 3, source: `line ${line}` });
const click = (words, line) => ({ verb: 'click', args: { target: { words, at: at(line) } }, at: at(line) });
const specOf = (claims = [CLAIM], steps = []) => ({
  steps,
  accept: claims.map((verify) => ({ kind: 'verify', args: { verify }, at: at(99) })),
});
const asked = (text = QUOTE, changes = {}, claim = CLAIM) => ({
  claim,
  question: {
    kind: 'claim',
    claim: 'The order of Ann went through',
    evidence: [
      { label: 'data', text: 'name: Ann' },
      { label: 'page', text: `Thanks! ${text}` },
    ],
    ...changes,
  },
});
const redact = (text) => text.replace(/hunter\d/g, '***');

let folder: string;
let file: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'taskrun-lock-'));
  file = join(folder, 'shop.lock.json');
  return () => rmSync(folder, { recursive: true });
});

const open = () => Lock.open(join(folder, 'shop.yaml'));
const fresh = async () => (await open()).draft(redact);
const stored = () => readFileSync(file, 'utf8');

async function passingRun(task, spec = specOf()) {
  const lock = await open();
  const draft = lock.draft(redact);
  task(draft);
  draft.commit();
  await lock.save(spec);
}

describe('a verdict', () => {
  test('comes back with its quote, though the file holds none of the page or the row', async () => {
    await passingRun((draft) => draft.noteVerdict(asked(), YES));
    expect((await fresh()).recallVerdict(asked())).toEqual(YES);
    expect(JSON.parse(stored())).toEqual({
      version: 2,
      verdicts: {
        [CLAIM]: [{ evidence: expect.stringMatching(/^[\da-f]{32}$/), answer: 'yes', quote: '18+23' }],
      },
    });
    expect(readdirSync(folder)).toEqual(['shop.lock.json']);
  });

  test.each([
    ['evidence', asked(`${QUOTE}. Payment failed.`)],
    ['values in the claim', asked(QUOTE, { claim: 'The order of Bob went through' })],
    ['kind', asked(QUOTE, { kind: 'goal' })],
    ['screenshot', asked(QUOTE, { image: Buffer.from('a picture') })],
  ])('is not reused for other %s', async (_, other) => {
    await passingRun((draft) => draft.noteVerdict(asked(), YES));
    expect((await fresh()).recallVerdict(other)).toBeUndefined();
  });

  test.each(['900+23', '18+900', '-30+9', 'x', ''])(
    'is not reused if its quote is put at %j',
    async (place) => {
      await passingRun((draft) => draft.noteVerdict(asked(), YES));
      writeFileSync(file, stored().replace('18+23', place));
      expect((await fresh()).recallVerdict(asked())).toBeUndefined();
    },
  );

  test('on a screenshot needs no quote', async () => {
    const looked = asked('', { image: Buffer.from('a picture') });
    await passingRun((draft) => draft.noteVerdict(looked, { answer: 'yes' }));
    expect((await fresh()).recallVerdict(looked)).toEqual({ answer: 'yes' });
  });

  test('has a hash that says nothing about a secret', async () => {
    await passingRun((draft) => draft.noteVerdict(asked(`hunter2 ${QUOTE}`), YES));
    expect((await fresh()).recallVerdict(asked(`hunter3 ${QUOTE}`))).toEqual(YES);
  });

  test('serves other tasks of the run only once its task has passed', async () => {
    const lock = await open();
    const [first, second] = [lock.draft(redact), lock.draft(redact)];
    first.noteVerdict(asked(), YES);
    expect(second.recallVerdict(asked())).toBeUndefined();
    first.commit();
    expect(second.recallVerdict(asked())).toEqual(YES);
  });
});

describe('no file is made', () => {
  test('by a task that did not pass', async () => {
    const lock = await open();
    lock.draft(redact).noteVerdict(asked(), YES);
    await lock.save(specOf());
    expect(existsSync(file)).toBe(false);
  });

  test('for verdicts that rest on nothing', async () => {
    await passingRun((draft) => {
      draft.noteVerdict(asked(), { answer: 'yes' });
      draft.noteVerdict(asked(), { answer: 'unsure', quote: QUOTE });
    });
    expect(existsSync(file)).toBe(false);
  });
});

describe('a verified step', () => {
  const steps = [click('Next', 1), click('Next', 2), click('Pay', 3)];
  const spec = specOf([], steps);
  const verifyAll = (draft) => {
    for (const step of steps) draft.noteVerified(stepKey(spec, step), `click ${step.args.target.words}`);
  };

  test('survives a move, and dies with an edit', async () => {
    await passingRun(verifyAll, spec);
    const edited = specOf([], [click('Pay now', 5), click('Next', 6), click('Next', 7), click('Next', 8)]);
    const draft = await fresh();
    expect(edited.steps.map((step) => draft.isVerified(stepKey(edited, step)))).toEqual([
      false,
      true,
      true,
      false,
    ]);
    await passingRun(() => {}, edited);
    expect(Object.values(JSON.parse(stored()).verified)).toEqual(['click Next', 'click Next']);
  });

  test('can be forgotten', async () => {
    const key = stepKey(spec, steps[2]);
    await passingRun(verifyAll, spec);
    await passingRun((draft) => {
      draft.forgetVerified(key);
      expect(draft.isVerified(key)).toBe(false);
    }, spec);
    expect((await fresh()).isVerified(key)).toBe(false);
  });
});

describe('saving', () => {
  const spec = specOf(['b', 'a', '__proto__']);
  const note =
    (claim, text = '') =>
    (draft) =>
      draft.noteVerdict(asked(QUOTE + text, {}, claim), YES);

  test('leaves the file alone after an unchanged run, even as Windows saves it', async () => {
    await passingRun(note('a'), spec);
    writeFileSync(file, `\ufeff${stored().replaceAll('\n', '\r\n')}`);
    const before = [stored(), statSync(file).mtimeMs];
    await passingRun((draft) => expect(draft.recallVerdict(asked(QUOTE, {}, 'a'))).toEqual(YES), spec);
    await passingRun(note('a'), spec);
    expect([stored(), statSync(file).mtimeMs]).toEqual(before);
  });

  test('gives the same bytes whichever task ends first', async () => {
    const notes = [note('b'), note('a', '!'), note('a', '?'), note('__proto__')];
    const bytesAfter = async (order) => {
      rmSync(file, { force: true });
      await passingRun((draft) => order.map((each) => each(draft)), spec);
      return stored();
    };
    expect(await bytesAfter(notes)).toBe(await bytesAfter(notes.toReversed()));
    expect(Object.keys(JSON.parse(stored()).verdicts)).toEqual(['__proto__', 'a', 'b']);
  });

  test('keeps what another run wrote meanwhile, and claims that this run did not reach', async () => {
    const slow = await open();
    await passingRun(note('a'), spec);
    const draft = slow.draft(redact);
    note('b')(draft);
    draft.commit();
    await slow.save(spec);
    expect(Object.keys(JSON.parse(stored()).verdicts)).toEqual(['a', 'b']);
  });

  test('keeps the eight newest verdicts besides those of the run', async () => {
    for (let run = 0; run < 12; run++) await passingRun(note('a', ` at ${run}`), spec);
    const draft = await fresh();
    const kept = (run) => Boolean(draft.recallVerdict(asked(`${QUOTE} at ${run}`, {}, 'a')));
    expect([2, 3, 11].map(kept)).toEqual([false, true, true]);
  });

  test('drops claims that the spec no longer has, and then the empty file', async () => {
    await passingRun(note('a'), spec);
    await passingRun(note('b'), specOf(['b']));
    expect(Object.keys(JSON.parse(stored()).verdicts)).toEqual(['b']);
    await passingRun(() => {}, specOf([]));
    expect(existsSync(file)).toBe(false);
  });
});

test.each([
  ['{\n<<<<<<< HEAD\n=======\n>>>>>>> main\n}', /has a merge conflict/],
  ['{"version": 1, "verd', /is not valid JSON/],
  ['', /is not valid JSON/],
  ['{"version": 3}', /format version 3.*Update taskrun/],
  ['[]', /is not a lock file/],
  ['{"version": 1, "verdicts": {"a": [{"answer": "yes"}]}}', /is not a lock file/],
])('the lock %j is refused with its name and a fix', async (text, message) => {
  writeFileSync(file, text);
  const error = await open().catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
  expect(error.message).toMatch(/shop\.lock\.json.*delete it/);
});
