// Writes docs/reference.md from the definitions that the loader and the schemas are made of.
import { writeFileSync } from 'node:fs';
import { CHECKS } from '../dist/checks/index.js';
import { MATCHERS } from '../dist/checks/matchers.js';
import { TASK } from '../dist/spec/schema/task-shape.js';
import { STEP_OPTIONS } from '../dist/spec/schema/vocabulary.js';
import { STEPS } from '../dist/verbs/index.js';

const code = (text) => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``);
const cell = (text) => text.replaceAll('|', '\\|').replaceAll('\n', ' ');

function table(header, rows) {
  return [header, header.map(() => '---'), ...rows]
    .map((row) => `| ${row.map(cell).join(' | ')} |`)
    .join('\n');
}

const schemasOf = (fields) => Object.entries(fields).map(([key, { schema }]) => [key, schema]);

function keyTable(heading, schemas) {
  return table(
    [heading, 'Meaning'],
    schemas.map(([key, { description }]) => [code(key), description]),
  );
}

function syntaxRow({ key, fields, example }) {
  const own = Object.entries(fields).filter(([name, field]) => name !== key && field !== MATCHERS[name]);
  const more = own.map(
    ([name, { optional, schema }]) => `${code(name)}${optional ? '' : ' (required)'}: ${schema.description}`,
  );
  return [code(key), [fields[key].schema.description, ...more].join('<br>'), code(example)];
}

const sections = {
  'Keys of a spec': keyTable('Key', Object.entries(TASK.schema.properties)),
  Verbs: table(['Verb', 'Does', 'Example'], STEPS.map(syntaxRow)),
  'Options of any step': keyTable('Option', schemasOf(STEP_OPTIONS)),
  Checks: table(['Check', 'Holds when', 'Example'], CHECKS.map(syntaxRow)),
  Matchers: keyTable('Matcher', schemasOf(MATCHERS)),
};

const parts = [
  '# Reference',
  '<!-- Written by `npm run build`. To change it, change the descriptions in src/. -->',
  'Every key, verb and check. [Specs](specs.md), [checks](checks.md) and [extracting](extracting.md) say how they work together.',
  ...Object.entries(sections).flatMap(([title, body]) => [`## ${title}`, body]),
];
writeFileSync('docs/reference.md', `${parts.join('\n\n')}\n`);
