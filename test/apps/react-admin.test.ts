import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { NAMED, ofRefused } from './harness/outcomes.js';
import { openTrial } from './harness/trial.js';
import { install } from './react-admin/site.js';

const INSTALL_MS = 600_000;
const SAVE = 'PUT /api/invoices/*';

describe('an edit that react-admin puts off behind its Undo toast', () => {
  let missing: string | undefined;
  let trial: Awaited<ReturnType<typeof openTrial>>;

  beforeAll(async () => {
    missing = await install();
    if (missing && process.env.CI) throw new Error(missing);
    if (missing) return console.warn(`Skipped. ${missing}`);
    trial = await openTrial('react-admin');
  }, INSTALL_MS);

  beforeEach(({ skip }) => skip(missing !== undefined, missing));

  afterAll(() => trial?.close());

  test('passes, and is on the server', async () => {
    const { code, output, isDone, writes } = await trial.run('edit');

    expect(code, output).toBe(0);
    expect(writes.map(({ operation }) => operation)).toEqual([SAVE]);
    expect(isDone).toBe(true);
  });

  test('fails when the server refuses it, and says which request and why', async () => {
    const run = await trial.run('edit', { operation: SAVE, nth: 1, way: '422' });

    expect(run.isDone).toBe(false);
    expect(run.code, run.output).toBe(1);
    expect(ofRefused(run), run.output).toBe(NAMED);
    expect(run.message).toContain('422');
    expect(run.message).toContain('The ledger is closed');
  });
});
