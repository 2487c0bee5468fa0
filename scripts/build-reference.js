// Writes docs/reference.md from the definitions that the loader and the schemas are made of.
import { writeFileSync } from 'node:fs';
import { CHECKS } from '../dist/checks/index.js';
import { MATCHERS } from '../dist/checks/matchers/index.js';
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

/** How many steps must have an option, with the same description, for it to be listed once. */
const SHARED_FROM = 3;

const optionsOf = ({ key, fields }) =>
  Object.entries(fields).filter(([name, field]) => name !== key && field !== MATCHERS[name]);

const stepsWith = (name, { schema }) =>
  STEPS.filter(({ fields }) => fields[name]?.schema.description === schema.description);

const isShared = ([name, field]) => stepsWith(name, field).length >= SHARED_FROM;

function sharedRows() {
  return [...new Map(STEPS.flatMap(optionsOf).filter(isShared))].map(([name, field]) => {
    const steps = stepsWith(name, field).map(({ key }) => code(key));
    return [code(name), field.schema.description, steps.join(', ')];
  });
}

function syntaxRow({ key, fields, example }) {
  const own = optionsOf({ key, fields }).filter((option) => !isShared(option));
  const more = own.map(
    ([name, { optional, schema }]) => `${code(name)}${optional ? '' : ' (required)'}: ${schema.description}`,
  );
  return [code(key), [fields[key].schema.description, ...more].join('<br>'), code(example)];
}

const sections = {
  'Keys of a spec': keyTable('Key', Object.entries(TASK.schema.properties)),
  Steps: table(['Step', 'Meaning', 'Example'], STEPS.map(syntaxRow)),
  'Options of several steps': table(['Option', 'Meaning', 'Steps'], sharedRows()),
  'Options of any step': keyTable('Option', schemasOf(STEP_OPTIONS)),
  Checks: table(['Check', 'Passes when', 'Example'], CHECKS.map(syntaxRow)),
  Matchers: keyTable('Matcher', schemasOf(MATCHERS)),
};

const EXAMPLE = `url: https://example.com # a key
steps:
  - click: Sign in # a step
    timeout: 30s # an option
accept:
  - element: .message # a check
    contains: Welcome # a matcher`;

const parts = [
  '# Reference',
  '<!-- Written by `npm run build`. To change it, change the descriptions in src/. -->',
  ['```yaml', EXAMPLE, '```'].join('\n'),
  'For details, see [specs](specs.md), [actions](actions.md), [extracting](extracting.md) and [checks](checks.md).',
  ...Object.entries(sections).flatMap(([title, body]) => [`## ${title}`, body]),
];
writeFileSync('docs/reference.md', `${parts.join('\n\n')}\n`);
