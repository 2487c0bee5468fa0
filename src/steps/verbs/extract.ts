import { requireContent } from '../../browser/settling/health.js';
import { checkDefinition } from '../../checks/index.js';
import { type Field, field, hasNext } from '../../core/field.js';
import { byKey, record, required, type Shape } from '../../core/shape.js';
import type { Step } from '../../core/spec.js';
import { asTemplate } from '../../core/values/template.js';
import { defineStep, type StepContext } from '../definition.js';
import { askFor } from '../extraction/ask.js';
import { type AskField, askField } from '../extraction/ask-field.js';
import { extractFields, type Reading } from '../extraction/fields.js';
import { settle } from '../extraction/settle.js';
import type { Users } from '../users.js';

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
    const paged = Object.values(read).filter(
      (own) => own && !('ask' in own) && hasNext(own) && own.next !== 'scroll',
    );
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

/** For each task, the step that last gave each name its value. */
const readers = new WeakMap<Users, Map<string, Step>>();

/** What a step finds nothing for must not keep the value that it found in an earlier round of a loop. */
function keep({ name, value }: Reading, { users, scope, step }: StepContext): void {
  const last = readers.get(users) ?? new Map<string, Step>();
  if (value === undefined && last.get(name) !== step) return;
  readers.set(users, last.set(name, step));
  scope.save(name, value ?? null);
}

export const extract = defineStep({
  key: 'extract',
  example: 'extract: { total: { from: "#total", as: number } }',
  fields: { extract: required(fields, 'Read named values from the settled page.') },
  effect: 'none',
  harmless: true,
  label: (args) => `extract ${asTemplate(Object.keys(args.extract).join(', '))}`,
  async act(args, context) {
    const { visit, deadline } = context;
    const scrolling = Object.values(args.extract).every((own) => 'each' in own && own.next === 'scroll');
    await settle(visit.tab, deadline, { scrolling });
    const results = await readAll(args.extract, context);
    // What came late may have come in part.
    await requireContent(visit.tab, deadline.within(0));
    for (const reading of results) keep(reading, context);
    const miss = results.find(
      ({ name, value, miss }) => miss && (value === undefined || !isJudged(name, context)),
    )?.miss;
    if (miss) throw await miss();
  },
});
