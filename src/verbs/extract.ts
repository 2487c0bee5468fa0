import { requireContent } from '../browser/settling/page-health.js';
import { checkDefinition } from '../checks/index.js';
import { type Field, field, nextOf } from '../core/field.js';
import type { Json } from '../core/json.js';
import { RESULT_NAME } from '../core/plan.js';
import { byKey, record, required, type Shape } from '../core/shape.js';
import { asTemplate } from '../core/values/template.js';
import { askFor } from '../extract/ask/ask.js';
import { type AskField, askField } from '../extract/ask/ask-field.js';
import { extractFields, type Reading } from '../extract/fields.js';
import { settle } from '../extract/settle.js';
import type { StepContext } from '../steps/context.js';
import { defineStep } from '../steps/definition.js';

const named = record(byKey(['ask'], askField, field));

const fields: Shape<Record<string, Field | AskField>> = {
  ...named,
  read(node, reader) {
    const read = named.read(node, reader);
    for (const [name, child] of node.entries) {
      const own = read[name];
      const lacksTarget =
        own && !('ask' in own || 'from' in own || 'each' in own || 'page' in own) && reader.isSound(child);
      if (lacksTarget)
        reader.problem(child, 'Say what to read with "from". Only a field inside "each" can do without.');
      reader.declareData(name);
    }
    const paged = Object.values(read).filter((own) => own && !('ask' in own) && Array.isArray(nextOf(own)));
    if (paged.length > 1)
      reader.problem(
        node,
        'Only one list of a step can follow "next": the second would start on the last page.',
      );
    return read;
  },
};

/** An empty value is left for a criterion to judge when there is one. Otherwise nothing would notice it. */
function isJudged(name: string, { spec, step }: StepContext): boolean {
  return [...spec.accept, ...(step.expect ?? [])].some((check) =>
    checkDefinition(check).covers?.(check.args, name),
  );
}

/** The model goes last, once the other fields have been waited for. */
async function readAll(all: Record<string, Field | AskField>, context: StepContext): Promise<Reading[]> {
  const plain: Record<string, Field> = {};
  const asked: [string, AskField][] = [];
  for (const [name, own] of Object.entries(all)) {
    if ('ask' in own) asked.push([name, own]);
    else plain[name] = own;
  }
  const readings = await extractFields(plain, context);
  for (const [name, own] of asked) readings.push(await askFor(name, own, context));
  return readings;
}

/** What a step finds nothing for must not keep the value that it found in an earlier round of a loop. */
function keep({ name, value }: Reading, { task, scope, step }: StepContext): void {
  const { extractedBy } = task.state;
  if (value === undefined && extractedBy.get(name) !== step) return;
  extractedBy.set(name, step);
  scope.save(name, value ?? null);
}

export const extract = defineStep({
  key: 'extract',
  example: 'extract: { total: { from: "#total", as: number } }',
  fields: { extract: required(fields, 'Read named values from the settled page.') },
  effect: 'none',
  isReadOnly: true,
  allowsPageReuse: true,
  readsPage: true,
  waits: true,
  label: (args) => `extract ${asTemplate(Object.keys(args.extract).join(', '))}`,
  async act(args, context) {
    const { browser, deadline } = context;
    const scrolling = Object.values(args.extract).every((own) => 'next' in own && own.next === 'scroll');
    await settle(browser.tab, deadline, { scrolling });
    const results = await readAll(args.extract, context);
    // What came late may have come in part.
    await requireContent(browser.tab, deadline.within(0));
    for (const reading of results) keep(reading, context);
    const miss = results.find(
      ({ name, value, miss }) => miss && (value === undefined || !isJudged(name, context)),
    )?.miss;
    if (miss) throw await miss();
  },
  plan: {
    help: 'read the answer to the task from this page, as one record. "text" names its fields, as in "title, price"',
    variants: { 'extract-list': 'the same, for a list of records' },
    readsResult: true,
    args(_, ask, { as, fields = [], read, at }) {
      const item = {
        type: 'object',
        properties: Object.fromEntries(fields.map((name) => [name, { type: 'string' }])),
      };
      const schema: Json = as ? { type: 'array', items: item } : item;
      return { extract: { [RESULT_NAME]: { ask, schema, lock: !read, at } } };
    },
  },
});
