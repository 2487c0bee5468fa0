import { afterAll, beforeAll, expect, test } from 'vitest';
import { markersFor } from '../../src/model/coordinates.js';
import { depending, fails, no, says, startStandInModel, unsure } from '../support/stand-in-model.js';
import { redesigned } from './redesigns.js';

const rows = (...names: string[]) =>
  `<ul>${names.map((name) => `<li>${name} <button is="${name}">Book</button>`).join('')}</ul>`;
const CANVAS =
  '<body style="margin: 0"><canvas is="canvas" width="600" height="400" style="position: absolute; left: 100px; top: 50px"></canvas>';

const CASES = {
  described: {
    step: 'click: the button that ends the visit',
    before: '<button>Help</button><button is="it">Leave</button>',
  },
  compared: { step: "click: the cheapest flight's button", before: rows('Oslo 90', 'Rome 40') },
  absent: { step: 'click: the print button', before: '<button>Help</button>' },
  banned: {
    step: 'click: the gold button',
    before: '<button>Transfer funds</button>',
    more: 'never: [Transfer]',
  },
  opposite: { step: 'click: Save', before: '<button>Discard</button>' },
  otherRow: {
    step: 'click: "the button for ${vars.town}"',
    before: rows('Oslo', 'Rome'),
    more: 'vars: { town: Bern }',
  },
  refuted: {
    step: 'click: the wrong button',
    before: `<button onclick="this.after('Error: out of stock')">Order</button>`,
  },
  renamed: {
    step: 'click: "#go"',
    before: '<button id="go">Find flights</button>',
    after: '<button is="it">Show departures</button>',
  },
  otherPerson: { step: 'click: "[is=Ann]"', before: rows('Ann', 'Bob'), after: rows('Bob') },
  canvas: { step: 'click: { look: the red seat }', before: CANVAS },
  zoomed: { step: 'click: { look: the tiny seat }', before: CANVAS },
  framed: {
    step: 'click: { look: the blank square }',
    before: '<iframe src="/frame" style="position: absolute; left: 280px; top: 170px"></iframe>',
  },
  lastRung: { step: 'click: the drawn button', before: CANVAS },
  checked: { step: 'expect: { element: { look: a red banner }, visible: false }', before: '<p>Hello</p>' },
};

const PICKS = { 'ends the visit': 2, cheapest: 2, print: 0, drawn: 0 };
const json = (answer: object) => says(JSON.stringify(answer));
/** As Gemini does: from 0 to 1000, with y first. */
function points(answer: string, x: number, y: number, width = 1280) {
  const picture = markersFor({ width, height: 720 });
  const say = (place) => [(1000 * place.y) / picture.height, (1000 * place.x) / picture.width];
  return json({
    answer,
    thing: say({ x, y }),
    ...Object.fromEntries(picture.dots.map((dot) => [dot.letter, say(dot)])),
  });
}
const answers = depending(({ prompt, hasImage }) => {
  const asked = prompt.trim().split('\n').at(-1);
  if (hasImage && !asked.includes('tiny')) return points('found', 300, 200);
  if (hasImage) return prompt.includes('"zoom"') ? points('zoom', 413, 220) : points('found', 30, 60, 1278);
  if (!asked.startsWith('Wanted'))
    return prompt.includes('out of stock') ? no('Error: out of stock') : unsure();
  return json({
    closest: 'That one',
    same: true,
    number: Object.entries(PICKS).find(([words]) => asked.includes(words))?.[1] ?? 1,
  });
});

const start = () => redesigned(CASES);
let model: Awaited<ReturnType<typeof startStandInModel>>;
let first: Awaited<ReturnType<Awaited<ReturnType<typeof start>>['run']>>;
let second: typeof first;
let keyless: typeof first;
let textOnly: typeof first;

beforeAll(async () => {
  model = await startStandInModel(answers);
  const [site, { env }] = [await start(), model];
  first = await site.run('before', { env });
  second = await site.run('after', { env, only: ['compared', 'renamed', 'otherPerson'] });
  keyless = await site.run('after', { only: ['described', 'renamed', 'compared', 'canvas'] });
  model.reply(depending(({ hasImage }) => (hasImage ? fails(400, 'Images are not supported') : answers)));
  textOnly = await site.run('after', { env, only: ['lastRung'] });
}, 400_000);
afterAll(() => model.close());

test('words are picked once and judged, and then need no model', () => {
  expect(first.of.described).toMatchObject({ hits: ['it'], step: { via: 'model' }, model: { calls: 2 } });
  expect(keyless.of.described).toMatchObject({ status: 'passed', hits: ['it'], step: { via: 'lock' } });
});

test('a choice that rests on comparing is made afresh in each run', () => {
  for (const { of } of [first, second])
    expect(of.compared).toMatchObject({ hits: ['Rome 40'], step: { via: 'model' } });
  expect(second.of.compared.lock).not.toContain('Rome');
  expect(keyless.of.compared).toMatchObject({ status: 'failed', hits: [] });
});

test.each([
  ['absent', 'The model found no such control'],
  ['banned', '"never" has "Transfer"'],
  ['opposite', 'it does something else'],
  ['otherRow', 'it does not show "Bern"'],
])('nothing is clicked for %s', (name, message) => {
  expect(first.of[name]).toMatchObject({ hits: [], model: { calls: 1 } });
  expect(first.of[name].error.message).toContain(message);
});

test('a step that the judge refutes fails, and is not locked', () => {
  expect(first.of.refuted).toMatchObject({ error: { code: 'CHECK_FAILED' }, lock: '' });
});

test('the model heals what a fingerprint cannot, but not into another row', () => {
  expect(second.of.renamed).toMatchObject({ healed: true, hits: ['it'], model: { calls: 2 } });
  expect(keyless.of.renamed).toMatchObject({ status: 'passed', step: { via: 'lock' } });
  expect(second.of.otherPerson).toMatchObject({ status: 'failed', hits: [] });
});

test('a place in a screenshot, or in a zoomed part of one, is clicked', () => {
  expect(first.of.canvas.hits).toEqual(['canvas 200,150']);
  expect(first.of.zoomed.hits).toEqual(['canvas 110,70']);
  expect(first.of.lastRung.hits).toEqual(['canvas 200,150']);
  expect(first.of.framed.hits).toEqual(['framed']);
});

test('without a vision model, the failure says what is missing', () => {
  expect(keyless.of.canvas.error.code).toBe('MODEL_MISSING');
  expect(textOnly.of.lastRung.error.code).toBe('TARGET_NOT_FOUND');
  expect(textOnly.of.lastRung.error.message).toMatch(/No screenshot was tried.*TASKRUN_VISION_MODEL/);
});

test('a check cannot pass because "look" matches nothing', () => {
  expect(first.of.checked.status).toBe('error');
});
