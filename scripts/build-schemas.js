// Writes schemas/, and replaces the validators in dist/ with ones compiled ahead of time.
import { mkdirSync, writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { buildSync } from 'esbuild';
import { configSchema, taskSchema } from '../dist/spec/schema/json-schema.js';
import { AJV_OPTIONS } from '../dist/spec/schema/validators.js';

const schemas = { task: taskSchema(), config: configSchema() };

mkdirSync('schemas', { recursive: true });
for (const [name, schema] of Object.entries(schemas)) {
  writeFileSync(`schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
}

const ajv = new Ajv({ ...AJV_OPTIONS, schemas, code: { source: true, esm: true } });
buildSync({
  stdin: {
    contents: standaloneCode(ajv, { validateTask: 'task', validateConfig: 'config' }),
    resolveDir: '.',
  },
  outfile: 'dist/spec/schema/validators.js',
  bundle: true,
  minify: true,
  format: 'esm',
});
