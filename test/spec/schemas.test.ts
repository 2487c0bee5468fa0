import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { CHECKS } from '../../src/checks/index.js';
import { configSchema, loadProject, taskSchema } from '../../src/spec/index.js';
import { schemaErrors } from '../../src/spec/schema/validators.js';
import { STEPS } from '../../src/verbs/index.js';
import { project } from '../support/project.js';
import { load, VALID, withSteps } from './load.js';

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const validate = new Ajv({ strictTypes: false }).compile(JSON.parse(read('schemas/task.schema.json')));

test.each([
  ['task', taskSchema],
  ['config', configSchema],
])('schemas/%s.schema.json is what `npm run build` writes', (name, schema) => {
  expect(JSON.parse(read(`schemas/${name}.schema.json`))).toEqual(schema());
});

test.each(STEPS)('the example of the verb $key fits the schema', ({ example }) => {
  validate({ steps: [parse(example)] });
  expect(validate.errors).toBeNull();
});

test.each(CHECKS)('the example of the check $key fits the schema', ({ example }) => {
  validate({ accept: [parse(example)] });
  expect(validate.errors).toBeNull();
});

test.each([
  { steps: [{ clik: 'A' }] },
  { steps: [{ click: 'A', hover: 'B' }] },
  { accept: {} },
  { step: [] },
])('the schema alone refuses %j', (spec) => expect(validate(spec)).toBe(false));

test('the validators that the build compiles find what the source finds', async () => {
  const built = await import('../../dist/spec/index.js');
  const files = {
    'a.yaml': withSteps('- clik: A', '- { fill: "", timeout: 5 }', '- extract: { a: { form: .a } }'),
    'taskrun.config.yaml': 'screenshots: some',
  };
  const options = { files: ['a.yaml'], cwd: project(files), env: {} };
  const [expected, actual] = await Promise.all(
    [loadProject, built.loadProject].map((loader) => loader(options).catch((error) => error.problems)),
  );
  expect(expected).toHaveLength(5);
  expect(actual).toEqual(expected);
});

test('the quick validators of the build accept exactly what fits the schema', async () => {
  const built = await import('../../dist/spec/schema/validators.js');
  const config = parse(/```yaml\n(.*?)```/s.exec(read('docs/configuration.md'))[1]);
  const sound = [
    ...STEPS.map(({ example }) => ['task', { steps: [parse(example)] }]),
    ...CHECKS.map(({ example }) => ['task', { accept: [parse(example)] }]),
    ['config', config],
  ];
  const WRONG = [null, '', 'a b', -1, true, [], {}, [[]], { description: 'a' }];
  /** The value with one part of it, at any depth, replaced or given an unknown key. */
  const damaged = (value) => {
    if (typeof value !== 'object' || value === null) return WRONG;
    const withPart = (key, part) => Object.assign(structuredClone(value), { [key]: part });
    const inner = Object.keys(value).flatMap((key) => damaged(value[key]).map((part) => withPart(key, part)));
    return [...WRONG, withPart('title', 'a'), ...inner];
  };
  for (const [name, whole] of sound) {
    for (const value of [whole, ...damaged(whole)])
      expect(built[name](value), JSON.stringify(value)).toBe(schemaErrors(name, value).length === 0);
  }
});

test('the config in the manual loads', async () => {
  const [, config] = /```yaml\n(.*?)```/s.exec(read('docs/configuration.md'));
  const options = { profile: 'staging', purpose: 'inspect' };
  const { specs } = await load({ 'taskrun.config.yaml': config, 'a.yaml': VALID }, options);
  expect(specs[0].baseUrl).toBe('https://staging.example.com/shop');
});
