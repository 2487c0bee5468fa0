import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { configSchema, taskSchema } from '../../src/spec/schema/json-schema.js';
import { project, taskrun } from '../support/index.js';

const PAGES = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)].filter((path) =>
  path.endsWith('.md'),
);
/** Its YAML is for CI services. */
const FOREIGN = 'docs/ci.md';

const ajv = new Ajv({ strict: false });
const [isTask, isConfig] = [ajv.compile(taskSchema()), ajv.compile(configSchema())];

const examples = PAGES.filter((page) => page !== FOREIGN).flatMap((page) => {
  const text = readFileSync(page, 'utf8');
  return [...text.matchAll(/^```ya?ml\n(.*?)^```/gms)].map(({ 1: yaml, index }) => ({
    place: `${page}:${text.slice(0, index).split('\n').length}`,
    yaml,
  }));
});

test.each(examples)('$place is a spec, a config, or a list of steps or checks', ({ yaml }) => {
  const value = parse(yaml);
  const readings = Array.isArray(value) ? [{ accept: value }, { steps: value }] : [value];
  const fits = isConfig(value) || readings.some((spec) => isTask(spec));
  expect(fits ? '' : ajv.errorsText(isTask.errors)).toBe('');
});

test('the whole specs that need no other file pass `taskrun validate`', async () => {
  const whole = examples.filter(
    ({ yaml }) => /^url:/m.test(yaml) && /^accept:/m.test(yaml) && !/\b(use|rows|session|upload):/.test(yaml),
  );
  expect(whole.map(({ place }) => place)).toContainEqual(expect.stringContaining('README.md'));
  const files = Object.fromEntries(
    whole.map(({ place, yaml }) => [`${place.replace(/\W/g, '-')}.yaml`, yaml]),
  );
  const { code, stdout, stderr } = await taskrun(['validate', '.'], { cwd: project(files) });
  expect(code, stdout + stderr).toBe(0);
});

test.each(PAGES)('the links of %s lead to files', (page) => {
  const links = [...readFileSync(page, 'utf8').matchAll(/\]\(([\w./-]+\.(?:md|png|yaml))(?:#[^)]*)?\)/g)];
  expect(links.map(([, path]) => path).filter((path) => !existsSync(join(dirname(page), path)))).toEqual([]);
});
