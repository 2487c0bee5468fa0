import { afterAll, expect } from 'vitest';
import { endsWith, extracts, scenarios } from '../support/scenarios.js';
import { depending, says, startStandInModel } from '../support/stand-in-model.js';

/** The stand-in gives the JSON that the question ends in, or else every SKU that it is shown. */
const model = await startStandInModel(
  depending(({ prompt }) => {
    const scripted = /Find: say (.*)/.exec(prompt)?.[1];
    return says(`{"value":${scripted ?? JSON.stringify(prompt.match(/SKU-\d+/g))}}`);
  }),
);
afterAll(() => model.close());
const scenario = scenarios({ env: model.env });

const page = `<html lang=de><h1>Bestellung 1042</h1><p>Summe 1.299,00 €, Rabatt -20 €, am 03.04.2026</p>
  <p hidden>Geheim</p><a href="/tea">Tee</a>`;
const asking = (reply: unknown, more = '') => `
  extract:
    out: { ask: 'say ${JSON.stringify(reply)}', ${more} }
  accept: { see: Bestellung }`;
const record = (properties: string) =>
  `schema: { type: object, required: [a], properties: { ${properties} } }`;

scenario(
  "a number follows the page's language",
  { page, spec: asking('1.299,00 €', 'as: number') },
  extracts({ out: 1299 }),
);
scenario(
  'a record has its date converted, its link from the page, and null for what is missing',
  {
    page,
    spec: asking(
      { a: '03.04.2026', url: '${vars.site}/tea', c: null, extra: 'x' },
      record('a: { type: string, format: date }, url: { type: string }, c: { type: string }'),
    ),
  },
  (result, site) => {
    extracts({ out: { a: '2026-04-03', url: `${site.url}/tea`, c: null } })(result);
    expect(model.requests.some(({ prompt }) => prompt.includes(`Tee <${site.url}/tea>`))).toBe(true);
  },
);
for (const [name, reply, more, message] of [
  ['hidden text', 'Geheim', '', 'not on the page'],
  ['part of a number', '104', '', 'not on the page'],
  ['a number without its sign', '20', 'as: number', 'not a number on the page'],
  ['a made-up link', 'https://a.test/tea', '', 'not a link'],
  ['nothing', null, '', 'did not find'],
  [
    'a record that lacks what is required',
    { b: 'Tee' },
    record('a: { type: string }, b: { type: string }'),
    'has no a',
  ],
] as const) {
  scenario(`${name} fails`, { page, spec: asking(reply, more) }, endsWith('BAD_VALUE', message));
}

const skus = Array.from({ length: 500 }, (_, index) => `SKU-${index}`);
const long = { page: skus.map((sku) => `<p>${sku} is a thing that we sell</p>`).join('') };
const everySku = 'extract: { out: { ask: every SKU, all: true } }\naccept: { see: SKU-1 }';
scenario('a long page is read whole, with nothing doubled', { ...long, spec: everySku }, (result) => {
  extracts({ out: skus })(result);
  expect(result.model.calls).toBeGreaterThan(1);
});
scenario(
  'a page that the budget cannot cover costs no call',
  { ...long, spec: `${everySku}\nlimits: { modelCalls: 1 }` },
  (result) => {
    endsWith('MODEL_BUDGET')(result);
    expect(result.model.calls).toBe(0);
  },
);
