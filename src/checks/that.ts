import { createRequire } from 'node:module';
import type jsonata from 'jsonata';
import { TaskError } from '../core/errors.js';
import type { Json } from '../core/json.js';
import { literal, refine, required } from '../core/shape.js';
import { escapeRegex } from '../core/text.js';
import { withRegexTimeout } from '../core/values/pattern.js';
import { asTemplate } from '../core/values/template.js';
import { EXPRESSION_TIMEOUT_MS } from '../core/waits/steps.js';
import { defineCheck } from './definition.js';
import { namingData } from './field.js';
import { show } from './values.js';

// Specs are read synchronously, and most never need JSONata.
const load = createRequire(import.meta.url);

class GuardedRegExp extends RegExp {
  override exec(text: string): RegExpExecArray | null {
    return withRegexTimeout(`The pattern /${this.source}/`, () => super.exec(text));
  }
}

function compile(expression: string): jsonata.Expression {
  const parse: typeof jsonata = load('jsonata');
  return parse(expression, {
    timeout: EXPRESSION_TIMEOUT_MS,
    stack: 500,
    RegexEngine: GuardedRegExp as RegExpConstructor,
  });
}

// JSONata throws plain objects.
const reasonOf = (error: unknown) => (error as jsonata.JsonataError).message;

const expression = refine(literal, (written) => {
  if (written.includes('${'))
    return 'Values are not filled into an expression. Write $row.name, $vars.name, $today or a field by its name.';
  try {
    compile(written);
    return undefined;
  } catch (error) {
    return `This is not a JSONata expression: ${reasonOf(error)}.${written.includes('==') ? ' Compare with a single =.' : ''}`;
  }
});

/** The names that are looked up in the data itself. Inside a path, names belong to its items. */
function rootsOf(node: jsonata.ExprNode | undefined): string[] {
  if (!node) return [];
  if (node.type === 'name') return [String(node.value)];
  if (node.steps) return rootsOf(node.steps[0]);
  if (node.type === 'function') return (node.arguments ?? []).flatMap(rootsOf);
  if (node.type === 'block') return (node.expressions ?? []).flatMap(rootsOf);
  return node.type === 'binary' ? ([node.lhs, node.rhs] as jsonata.ExprNode[]).flatMap(rootsOf) : [];
}

function fieldsNamedIn(written: string): string[] {
  try {
    return rootsOf(compile(written).ast());
  } catch {
    // `expression` has said what is wrong with it.
    return [];
  }
}

/** Evaluates it, and keeps what the two sides of a comparison came to. */
async function evaluate(written: string, data: Json, bindings: Record<string, unknown>) {
  const compiled = compile(written);
  const { type, value: operator, lhs, rhs } = compiled.ast();
  const sides = new Map<unknown, Json | undefined>();
  const onResult = (node: unknown, _input: unknown, _environment: unknown, result?: Json) => {
    if (node === lhs || node === rhs) sides.set(node, result);
  };
  compiled.assign(Symbol.for('jsonata.__evaluate_exit') as unknown as string, onResult);
  const result: Json | undefined = await compiled.evaluate(data, bindings);
  const comparison =
    type === 'binary' && sides.size === 2
      ? `${show(sides.get(lhs))} ${operator} ${show(sides.get(rhs))}`
      : undefined;
  return { result, comparison };
}

export const that = defineCheck({
  key: 'that',
  example: 'that: $count(sources) >= 0.6 * pagesRead',
  fields: {
    that: required(
      namingData(expression, fieldsNamedIn),
      'This JSONata expression over the data, `$row`, `$vars`, `$item`, `$setup` and `$today` is exactly `true`.',
    ),
  },
  reads: 'data',
  label: (args) => `that ${asTemplate(args.that)}`,
  // Most expressions are true of an empty list. One that counts it against a number has thought of that.
  covers: (args, name) =>
    new RegExp(String.raw`\$count\(\s*${escapeRegex(name)}\s*\)\s*(=|>=?)\s*\d`).test(args.that),
  async observe(args, { scope }) {
    const { data, row, vars, item, today, setup } = scope;
    try {
      const { result, comparison } = await evaluate(args.that, data, { row, vars, item, today, setup });
      const actual = comparison ? `${show(result)}, from ${comparison}` : show(result);
      return { holds: result === true, expected: 'true', actual };
    } catch (error) {
      if (error instanceof TaskError) throw error;
      throw new TaskError('CHECK_ERROR', `The expression could not be evaluated: ${reasonOf(error)}.`);
    }
  },
});
