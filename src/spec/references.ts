// Checks the `${…}` names in a piece of text against what is known at that point.

import { formatPosition, type Position } from '../core/source.js';
import type { SourceNode } from '../core/spec-reader.js';
import { parsePath } from '../core/values/path.js';
import { dayOffset, namesIn } from '../core/values/template.js';
import { childOf } from './nodes.js';
import type { ReadingScope } from './scope.js';
import { code, nearest, sentences, suggestion } from './wording.js';

const ROOTS = ['vars', 'row', 'data', 'item', 'secrets', 'setup', 'task', 'today'];

/** A `${` that is plain text, with the name that it would have stood for. */
const ESCAPED = /(?<!\$)(?:\$\$)+\{(?=([^{}]*)\}|)/g;

interface ReferenceProblem {
  message: string;
  /** The spec may be right: the run has not supplied something. */
  unmet?: boolean;
  missingVar?: string;
}

/** `vars.users[0].name` as `vars`, `users`, `0`, `name`, up to any `[*]`. None for a malformed name. */
export function segmentsOf(name: string): string[] {
  const segments = parsePath(name) ?? [];
  const every = segments.findIndex((segment) => typeof segment !== 'string');
  return (every < 0 ? segments : segments.slice(0, every)) as string[];
}

export function checkReferences(node: SourceNode, scope: ReadingScope, inVar = false): void {
  if (!node.text.includes('${')) return;
  const { problems, unmet } = scope.findings;
  if (/\$\{(?![^{}]*\})/.test(node.text.replace(ESCAPED, ''))) {
    problems.push({
      at: node.at,
      message: 'A `${` is not closed. End the name with `}`, or write `$${` for a plain `${`.',
    });
  }
  // A var, and what a caller of the service types, may be any text.
  if (!inVar && !scope.workspace.confinement) refuseLostValues(node, scope);
  for (const name of new Set(namesIn(node.text))) {
    const [root, column] = segmentsOf(name);
    if (root === 'row' && column) {
      if (!scope.open) noteColumn(column, placeOf(name, node.at), scope);
      continue;
    }
    const found = checkReference(name, scope, inVar);
    if (!found) continue;
    const { unmet: isUnmet, ...problem } = found;
    (isUnmet ? unmet : problems).push({ at: placeOf(name, node.at), ...problem });
  }
}

/** `$${row.price}` is meant as a price. Taken as plain text, it would let a `notSee` pass. */
function refuseLostValues({ text, at }: SourceNode, { vars, inLoop, findings }: ReadingScope): void {
  for (const [, name = ''] of text.matchAll(ESCAPED)) {
    const [root, key = ''] = segmentsOf(name);
    const known = { row: true, item: inLoop, vars: vars.has(key), data: findings.data.has(key) };
    if (known[root as keyof typeof known] !== true) continue;
    const message = `\`$\${\` is a plain \`\${\`, so ${code(name)} would not be filled in. For a dollar sign and the value, write ${code(`$$\${${name}}`)}. For the text itself, put it in a var.`;
    findings.problems.push({ at, message });
  }
}

/** Whether the rows have it is known only once they are read. */
export function noteColumn(name: string, at: Position, { findings: { columns } }: ReadingScope): void {
  if (!columns.has(name)) columns.set(name, at);
}

function placeOf(name: string, at: Position): Position {
  const index = at.source.indexOf(`\${${name}}`, at.column - 1);
  return index < 0 ? at : { ...at, column: index + 1 };
}

function checkReference(name: string, scope: ReadingScope, inVar: boolean): ReferenceProblem | undefined {
  if (name === 'task.id' || dayOffset(name) !== undefined) return undefined;
  const [root = '', key, ...rest] = segmentsOf(name);
  const value = code(`\${${name}}`);
  if (inVar && (root === 'data' || root === 'item')) {
    return {
      message: `A var is set before the first step, so it cannot use ${value}. Write that in the step itself.`,
    };
  }
  if (root === 'item') {
    return scope.inLoop || scope.open
      ? undefined
      : { message: `${value} exists only inside the steps of a \`forEach\`.` };
  }
  if (root === 'vars' && key) return checkVar(key, rest, scope);
  if (root === 'data' && key) return checkData(key, scope);
  if (root === 'setup' && key) return checkSetup(key, scope, inVar);
  if (root === 'secrets' && key) return checkSecret([key, ...rest].join('.'), scope);
  return { message: `${value} is not a value. ${adviceFor(name, scope)}` };
}

function adviceFor(name: string, { vars, secrets, findings }: ReadingScope): string {
  const [root = '', ...rest] = segmentsOf(name);
  if (root === 'row') return 'Name a column, as in `${row.NAME}`.';
  if (root === 'task') return 'The task has only `${task.id}`.';
  if (root.startsWith('today')) return 'Write `${today}`, `${today+7d}` or `${today-2w}`.';
  if (root === 'env')
    return 'To read the environment, list the variable in `secrets` and write `${secrets.NAME}`.';
  const owner =
    (vars.has(root) && 'vars') ||
    (findings.data.has(root) && 'data') ||
    (secrets.includes(root) && 'secrets');
  const near = rest.length > 0 && nearest(root, ROOTS);
  const meant = owner ? `${owner}.${name}` : near && near !== root && [near, ...rest].join('.');
  if (meant) return `Did you mean ${code(`\${${meant}}`)}?`;
  return 'Write `${vars.NAME}`, `${row.NAME}`, `${data.NAME}`, `${secrets.NAME}`, `${item}`, `${task.id}` or `${today}`, or `$${` for a plain `${`.';
}

function checkVar(name: string, path: string[], scope: ReadingScope): ReferenceProblem | undefined {
  scope.workspace.varNames.add(name);
  const variable = scope.vars.get(name);
  if (variable) return variable === 'passed' ? undefined : checkPath(variable, `vars.${name}`, path);
  if (scope.open) return undefined;
  const caller = scope.callers.at(-1);
  const near = nearest(name, [...scope.vars.keys()]);
  const message = sentences(
    `There is no var ${code(name)}.`,
    near && `Did you mean ${code(near)}?`,
    caller
      ? `Add it to \`vars\` here, or in the \`use\` step at ${formatPosition(caller.at)}.`
      : `Add it to \`vars\`, or pass ${code(`--var ${name}=…`)}.`,
  );
  return { message, unmet: true, missingVar: name };
}

function checkPath(
  node: SourceNode,
  walked: string,
  [segment, ...rest]: string[],
): ReferenceProblem | undefined {
  // Text that is one `${…}` may stand for a list or a mapping, and a place from the end is found at run time.
  if (
    segment === undefined ||
    /^\$\{[^{}]*\}$/.test(node.text) ||
    (node.kind === 'list' && /^-\d+$/.test(segment))
  ) {
    return undefined;
  }
  const child = childOf(node, segment);
  if (child) return checkPath(child, `${walked}.${segment}`, rest);
  const advice = {
    scalar: 'It is text.',
    list: `It is a list of ${node.items.length}, counted from 0.`,
    map: suggestion(segment, [...node.entries.keys()], 'It has'),
  };
  return { message: sentences(`${code(walked)} has no ${code(segment)}.`, advice[node.kind]) };
}

function checkData(name: string, { findings, open }: ReadingScope): ReferenceProblem | undefined {
  if (findings.data.has(name) || findings.dataIncomplete || open) return undefined;
  const advice =
    suggestion(name, [...findings.data], 'So far there is') || 'Add an `extract` step before this one.';
  return { message: `Nothing named ${code(name)} has been extracted at this point. ${advice}` };
}

function checkSetup(
  name: string,
  { workspace: { setup }, open }: ReadingScope,
  inVar: boolean,
): ReferenceProblem | undefined {
  if (open) return undefined;
  const value = code(`\${setup.${name}}`);
  if (!setup)
    return { message: `${value} needs a setup spec. Name one in the config, as in \`setup: setup.yaml\`.` };
  // The config's vars are this spec's too, though it need not use them.
  if (setup === 'pending')
    return inVar ? undefined : { message: `This is the setup spec, so write ${code(`\${data.${name}}`)}.` };
  if (setup.data.has(name) || setup.dataIncomplete) return undefined;
  return {
    message: sentences(
      `The setup spec saves nothing named ${code(name)}.`,
      suggestion(name, [...setup.data], 'It saves'),
    ),
  };
}

function checkSecret(name: string, { secrets, open, workspace }: ReadingScope): ReferenceProblem | undefined {
  if (open) return undefined;
  if (!secrets.includes(name)) {
    const near = nearest(name, secrets);
    const advice = near
      ? `Did you mean ${code(near)}?`
      : `Add ${code(`secrets: [${name}]`)} to the spec or the config.`;
    return { message: `${code(name)} is not listed in \`secrets\`. ${advice}` };
  }
  const values = workspace.secretValues;
  if (!values || values[name]) return undefined;
  const state = values[name] === '' ? 'is empty' : 'is not set';
  return {
    message: `The secret ${code(name)} ${state}. Set it in the environment or in \`.env\`.`,
    unmet: true,
  };
}
