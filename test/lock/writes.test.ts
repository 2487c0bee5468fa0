// The lock notes which steps write, and holds later runs to it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { taskrun } from '../support/command.js';
import { project } from '../support/project.js';
import { serve } from '../support/serve.js';

const SEND = `fetch('/notes', { method: 'POST' })`;

async function shop(spec: string, page: string) {
  const site = { page, ...(await serve({ '/': () => `${site.page}<p>Saved`, '/notes': '' })) };
  const cwd = project({ 'task.yaml': `url: ${site.url}\n${spec}\naccept: { see: Saved }` });
  const lockFile = join(cwd, 'task.lock.json');
  const run = () => taskrun(['task.yaml'], { cwd });
  return { site, run, lockFile, lock: () => readFileSync(lockFile, 'utf8') };
}

test('a step that has stopped writing fails, and a toggle or a field that was already set does not', async () => {
  const page = (isSet: boolean, onSave: string) =>
    `<input type="checkbox" aria-label="Urgent" ${isSet ? 'checked' : ''} onchange="${SEND}">
    <input aria-label="Note" value="${isSet ? 'Tea' : ''}" oninput="value === defaultValue || ${SEND}">
    <button onclick="${onSave}">Save</button>`;
  const steps = 'steps:\n  - check: Urgent\n  - { fill: Note, with: Tea }\n  - click: Save';
  const { site, run, lock } = await shop(steps, page(false, SEND));
  expect((await run()).code).toBe(0);
  const learnt = lock();
  expect(Object.keys(JSON.parse(learnt).writes)).toHaveLength(3);

  site.page = page(true, SEND);
  expect((await run()).code).toBe(0);
  site.page = page(true, '');
  const [{ error }] = (await run()).results;
  expect(error).toMatchObject({ code: 'ACTION_FAILED', message: expect.stringContaining('sent no write') });
  expect(error.source).toContain('click: Save');
  expect(lock()).toBe(learnt);
});

test('a step that writes for some rows only is not held to it', async () => {
  const { run, lock } = await shop(
    'rows: [{ note: Tea }, { note: "" }]\nsteps: [{ fill: Note, with: "${row.note}" }, { click: Save }]',
    `<input aria-label="Note" id="note"><button onclick="note.value && ${SEND}">Save</button>`,
  );
  for (let round = 0; round < 2; round++) expect((await run()).code).toBe(0);
  expect(Object.values(JSON.parse(lock()).writes)).toEqual([{ step: 'click Save', sends: 'sometimes' }]);
});

test('a lock of version 1 is left as it is until a run learns something, and then loses nothing', async () => {
  const { site, run, lock, lockFile } = await shop('steps: [{ click: Save }]', '<button>Save</button>');
  await run();
  const released = lock().replace('"version": 2', '"version": 1');
  writeFileSync(lockFile, released);
  expect((await run()).code).toBe(0);
  expect(lock()).toBe(released);

  site.page = `<button onclick="${SEND}">Save</button>`;
  expect((await run()).code).toBe(0);
  expect(JSON.parse(lock())).toMatchObject({
    ...JSON.parse(released),
    version: 2,
    writes: expect.any(Object),
  });
});
