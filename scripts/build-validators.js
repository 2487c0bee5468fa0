// Replaces the validators in dist/ with ones compiled ahead of time. Code that reports errors is over 1 MB, so each
// schema is compiled twice: to say only yes or no, and, in a file that is loaded after a no, to say why.
import { Ajv } from 'ajv';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { buildSync } from 'esbuild';
import { configSchema, taskSchema } from '../dist/spec/schema/json-schema.js';
import { AJV_OPTIONS } from '../dist/spec/schema/validators.js';

const ERRORS_FILE = 'command/schema-errors.cjs';
/** In characters of JSON. A smaller part is not worth a function of its own. */
const SMALLEST_PART = 200;
const HOLDS_SCHEMAS = /^(if|then|else|not|items|additionalProperties|propertyNames|(any|all|one)Of)$/;
const HOLDS_NAMED_SCHEMAS = /^(properties|patternProperties|definitions)$/;

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/** An equivalent schema that compiles to small functions. Equal parts share one, and V8 compiles only those in use. */
function inParts(whole) {
  const names = new Map();
  const visit = (schema) => {
    if (typeof schema !== 'object') return schema;
    if (Array.isArray(schema)) return schema.map(visit);
    const { description: _description, title: _title, ...rules } = schema;
    const text = JSON.stringify(
      mapValues(rules, (value, key) => {
        if (HOLDS_NAMED_SCHEMAS.test(key)) return mapValues(value, visit);
        return HOLDS_SCHEMAS.test(key) ? visit(value) : value;
      }),
    );
    if (text.length < SMALLEST_PART || schema === whole) return JSON.parse(text);
    if (!names.has(text)) names.set(text, `part${names.size}`);
    return { $ref: `#/definitions/${names.get(text)}` };
  };
  const root = visit(whole);
  // Under `not`, ajv builds no error objects.
  for (const [text, name] of names) root.definitions[name] = { not: { not: JSON.parse(text) } };
  return root;
}

function compile(schemas, options) {
  const ajv = new Ajv({ ...AJV_OPTIONS, ...options, schemas, code: { source: true, esm: true } });
  return standaloneCode(ajv, { task: 'task', config: 'config' });
}

const bundle = (contents, outfile, options) =>
  buildSync({ stdin: { contents, resolveDir: '.' }, outfile, bundle: true, minify: true, ...options });

const schemas = { task: taskSchema(), config: configSchema() };

bundle(compile(schemas), `dist/${ERRORS_FILE}`, { format: 'cjs' });
bundle(
  `${compile(mapValues(schemas, inParts), { allErrors: false, verbose: false })}
  import { createRequire } from 'node:module';
  import { builtFile } from '../../core/package.js';
  export function schemaErrors(name, value) {
    if ({ task, config }[name](value)) return [];
    const validate = createRequire(import.meta.url)(builtFile('${ERRORS_FILE}'))[name];
    return validate(value) ? [] : validate.errors;
  }`,
  'dist/spec/schema/validators.js',
  { format: 'esm', external: ['node:module', '../../core/package.js'] },
);
