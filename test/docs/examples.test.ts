import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { CHECKS } from '../../src/checks/index.js';
import { validate } from '../../src/index.js';
import { taskSchema } from '../../src/spec/schema/json-schema.js';
import { STEPS } from '../../src/verbs/index.js';
import { project } from '../support/index.js';
import { blocksOf, PAGES, proseOf } from './pages.js';

/** The files that examples name. */
const FILES = {
  'questions.csv': 'question,keyword,token\nWhy are there tides?,moon,t0k3n-of-a-row\n',
  '_login.yaml': '- { click: Sign in, expect: { see: Sign out } }',
  '_log-out.yaml': '- click: Sign out ${vars.user}',
  'list.yaml': 'url: /\nextract: { links: { from: .link, all: true } }\naccept: { field: links }',
  'files/passport.pdf': '%PDF',
  'keys/qa.pfx': 'PFX',
  'specs/seed.yaml': 'url: /seed\naccept: { see: Seeded }',
  'specs/clean.yaml': 'url: /clean\naccept: { see: Cleaned }',
};

/** What an excerpt may take for granted. An example with a `url` is a whole spec, and is given nothing. */
const SURROUNDINGS = {
  url: 'https://example.com',
  vars: { customer: 'Ann' },
  steps: ['reload'],
  extract: { items: '.items', total: '.total', news: '.news' },
  accept: { see: 'Done' },
};

const blocks = PAGES.flatMap(blocksOf);
const examples = blocks.filter(
  ({ language, code }) => /^ya?ml$/.test(language) && !/^# \.git(hub|lab)/.test(code),
);

function filesFor(code: string): Record<string, string> {
  if (code.startsWith('# taskrun.config.yaml')) {
    return { 'taskrun.config.yaml': code, 'spec.yaml': stringify(SURROUNDINGS) };
  }
  const text = Array.isArray(parse(code)) ? `steps:\n${code}` : code;
  const own = parse(text);
  const missing = own.url ? [] : Object.entries(SURROUNDINGS).filter(([key]) => !(key in own));
  return {
    'taskrun.config.yaml': 'baseUrl: https://example.com',
    'spec.yaml': text + missing.map(([key, value]) => stringify({ [key]: value })).join(''),
  };
}

test.each(examples)('the example at $place loads', async ({ code }) => {
  const cwd = project({ ...FILES, ...filesFor(code) });
  // A spec that takes its rows from another brings that one along.
  const count = parse(code).rows?.from ? 2 : 1;
  expect(await validate({ files: ['spec.yaml'], cwd, env: {} })).toHaveLength(count);
});

test('no spec hides in a block that is not marked as YAML', () => {
  const unmarked = blocks.filter(({ language }) => !/^ya?ml$/.test(language));
  expect(unmarked.filter(({ code }) => /^(url|steps|extract|accept|goal):/m.test(code))).toEqual([]);
  expect(examples.map(({ place }) => place)).toContainEqual(expect.stringContaining('README.md'));
});

test('the steps and checks that are quoted in sentences and tables fit the schema', () => {
  const isSpec = new Ajv({ strict: false }).compile(taskSchema());
  const keys = [...STEPS, ...CHECKS].map(({ key }) => key).join('|');
  const quotes = PAGES.flatMap((page) => [...proseOf(page).matchAll(/`([^`\n]+)`/g)].map(([, code]) => code));
  const written = quotes.filter((code) => new RegExp(`^(\\{ )?(${keys}): `).test(code));
  const fits = (value: unknown) => isSpec({ steps: [value] }) || isSpec({ accept: [value] });
  expect(written.length).toBeGreaterThan(STEPS.length);
  expect(written.filter((code) => !fits(parse(code)))).toEqual([]);
});
