import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { taskrun } from '../support/index.js';
import { redesigned } from './redesigns.js';

const table = (...names: string[]) =>
  `<table>${names.map((name) => `<tr><td>${name}<td>NOW<td><button id="delete-${name}">Delete</button>`).join('')}</table>`;
const cards = (...names: string[]) =>
  names
    .map((name) => `<div class="card"><b>${name}</b><p><button is="${name}">Remove</button></p></div>`)
    .join('');
const SAVE = {
  step: 'click: "#save"',
  before: '<p>NOW</p><button id="save">Save</button><button>Discard</button>',
};

const HEALED = {
  'a new id': {
    ...SAVE,
    after: '<button>Discard</button><button is="it" class="css-1x9f3k">Save changes</button>',
  },
  'a name with the same meaning': {
    step: 'click: Sign in',
    before: '<button>Sign in</button><button>Sign up</button>',
    after: '<button>Register</button><button is="it">Log in</button>',
  },
  'a field that has moved into a shadow root': {
    step: 'fill: "#mail", with: a@b.c',
    before: '<label>E-mail <input id="mail"></label>',
    after:
      '<input placeholder="Name"><div><template shadowrootmode="open"><input is="it" aria-label="Your email address"></template></div>',
  },
  'a table that became cards': {
    step: 'click: "#delete-Ann"',
    before: table('Ann', 'Bob'),
    after: cards('Bob', 'Anna', 'Ann').replace('is="Ann"', 'is="it"'),
  },
  'an icon that was given a name': {
    step: 'click: .trash',
    before: '<button class="edit">✎</button><button class="trash">🗑</button>',
    after: '<button aria-label="Edit">✎</button><button is="it" aria-label="Delete">✕</button>',
  },
};

const REFUSED = {
  'the opposite in its place': { ...SAVE, after: '<button name="save">Discard</button>' },
  'a name that says more': { ...SAVE, after: '<button>Save draft</button><button>Save and publish</button>' },
  'two that fit': { ...SAVE, after: '<p><button>Save</button></p><p><button>Save</button></p>' },
  'the only row that is left': {
    step: 'click: "#delete-Ann"',
    before: table('Ann', 'Bob'),
    after: cards('Bob'),
  },
  'another row in place of the only one': {
    step: 'click: "#delete-Ann"',
    before: table('Ann'),
    after: cards('Ann Lee'),
  },
  'a look-alike that was there all along': {
    step: 'click: "#save"',
    before: '<button id="save">Save</button><button>Save changes</button>',
    after: '<button>Save changes</button>',
  },
  'another section': {
    step: 'fill: "#bill", with: Elm Street',
    before: '<h2>Billing</h2><label>Street <input id="bill" name="street"></label>',
    after: '<h2>Shipping</h2><label>Street <input name="street"></label>',
  },
  'another question': {
    step: 'click: "#yes"',
    before: '<dialog open><p>Keep the draft?</p><button id="yes">OK</button></dialog>',
    after: '<dialog open><p>Erase everything?</p><button>OK</button></dialog>',
  },
  'a target that is only hidden': {
    ...SAVE,
    after: '<button id="save" hidden>Save</button><button>Save</button>',
  },
};

const OTHERS = {
  late: {
    step: 'click: "#save"',
    before: SAVE.before,
    after: `<button>Save</button><script>fetch('/hit', { method: 'POST', body: 'load' }).then(() => setTimeout(() => document.body.insertAdjacentHTML('beforeend', '<button is="late" id="save">Save</button>'), 300))</script>`,
  },
  optional: { ...SAVE, step: 'click: "#save", optional: true', after: '<button>Save</button>' },
  check: { ...SAVE, step: 'expect: { element: "#save" }', after: '<button>Save</button>' },
  failing: {
    ...SAVE,
    step: 'click: "#save", expect: { see: Discard }',
    after: '<button is="it">Save</button>',
  },
  templated: {
    step: 'click: "#delete-${vars.who}"',
    more: 'vars: { who: Mei }',
    before: table('Mei', 'Tom', 'Uma'),
    after: cards('Uma', 'Tom', 'Mei'),
  },
  secret: {
    step: 'click: "#menu"',
    more: 'secrets: [ACCOUNT]',
    before: '<h1>Hello plum-blossom</h1><a id="menu" href="/me?token=abcdefgh">plum-blossom</a>',
  },
};

const env = { ACCOUNT: 'plum-blossom' };
const healed = Object.keys(HEALED) as (keyof typeof HEALED)[];
const start = () => redesigned({ ...HEALED, ...REFUSED, ...OTHERS });
let site: Awaited<ReturnType<typeof start>>;
let first: Awaited<ReturnType<typeof site.run>>;
let again: typeof first;
let frozen: typeof first;
let second: typeof first;
let replay: typeof first;

beforeAll(async () => {
  site = await start();
  first = await site.run('before', { env });
  again = await site.run('before', { env, only: ['a new id', 'a table that became cards'] });
  frozen = await site.run('after', { args: ['--frozen'], only: ['a new id'] });
  second = await site.run('after', { env });
  replay = await site.run('after', { args: ['--var', 'who=Tom'], only: [...healed, 'templated'] });
}, 400_000);

test('a run on a page with a clock leaves the lock as it was', () => {
  expect(first.code, first.stdout).toBe(0);
  for (const [name, { lock }] of Object.entries(again.of)) expect(lock).toBe(first.of[name].lock);
  expect(first.of['a new id'].lock).toContain('"names": ["Save"]');
});

test.each(healed)('heals %s, and replays that from the lock', (name) => {
  expect(second.of[name].error).toBeUndefined();
  expect(second.of[name]).toMatchObject({ healed: true, hits: ['it'], step: { via: 'healed' } });
  expect(replay.of[name]).toMatchObject({
    status: 'passed',
    healed: false,
    hits: ['it'],
    step: { via: 'lock' },
  });
  expect(replay.of[name].lock).toBe(second.of[name].lock);
});

test.each(Object.keys(REFUSED))('does not take %s', (name) => {
  expect(second.of[name]).toMatchObject({
    hits: [],
    error: { code: 'TARGET_NOT_FOUND' },
    lock: first.of[name].lock,
  });
});

test('lists what it would not take, and why', () => {
  expect(second.of['the only row that is left'].error.message).toContain(
    'button "Remove": it is not beside "Ann"',
  );
  expect(second.of['two that fit'].error.message.match(/one of several/g)).toHaveLength(2);
});

test('shows a heal in the console and both reports', () => {
  const files = ['junit.xml', 'index.html'].map((name) => readFileSync(join(second.dir, name), 'utf8'));
  for (const text of [second.stdout, ...files]) expect(text).toContain('Its fingerprint matches');
});

test('waits for a target that is only late', () => {
  expect(second.of.late).toMatchObject({ hits: ['load', 'late'], healed: false });
});

test('never heals a check or an optional target', () => {
  expect(second.of.optional).toMatchObject({ hits: [], step: { status: 'skipped' } });
  expect(second.of.optional.lock).not.toContain('"targets"');
  expect(second.of.check.error.code).toBe('CHECK_FAILED');
});

test('does not keep the heal of a task that failed', () => {
  expect(second.of.failing).toMatchObject({ status: 'failed', hits: ['it'], lock: first.of.failing.lock });
});

test('--frozen heals nothing and writes nothing', () => {
  expect(frozen.of['a new id']).toMatchObject({
    status: 'failed',
    hits: [],
    lock: first.of['a new id'].lock,
  });
  expect(frozen.stdout).toContain('--frozen is set');
});

test('one heal serves other values, and the lock holds no value or secret', () => {
  expect(second.of.templated.hits).toEqual(['Mei']);
  expect(replay.of.templated).toMatchObject({ hits: ['Tom'], step: { via: 'lock' } });
  for (const run of [first, second, replay]) expect(run.of.templated.lock).not.toMatch(/Mei|Tom|Uma/);
  expect(first.of.secret.lock).toContain('id=menu');
  expect(first.of.secret.lock).not.toMatch(/plum|abcdefgh/);
});

test('taskrun heal shows a diff, and changes the spec only with --write', async () => {
  const { cwd } = site;
  const read = () => readFileSync(join(cwd, '0.yaml'), 'utf8');
  const [before, chain] = [read(), '[{ role: button, name: Save changes }, "#save"]'];
  expect((await taskrun(['heal', '0.yaml'], { cwd })).stdout).toContain(
    `+  - { timeout: 1s, click: ${chain} }`,
  );
  expect(read()).toBe(before);
  await taskrun(['heal', '0.yaml', '--write'], { cwd });
  expect(read()).toBe(before.replace('"#save"', chain));
  const { of } = await site.run('after', { args: ['--frozen'], only: ['a new id'] });
  expect(of['a new id']).toMatchObject({ hits: ['it'], step: { via: 'spec' } });
});
