import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { CHECKS } from '../../src/checks/index.js';
import { configSchema, taskSchema } from '../../src/spec/index.js';
import { STEPS } from '../../src/steps/index.js';
import { load, VALID } from './load.js';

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

test('the config in the manual loads', async () => {
  const [, config] = /```yaml\n(.*?)```/s.exec(read('docs/configuration.md'));
  const options = { profile: 'staging', purpose: 'inspect' };
  const { specs } = await load({ 'taskrun.config.yaml': config, 'a.yaml': VALID }, options);
  expect(specs[0].baseUrl).toBe('https://staging.example.com/shop');
});
