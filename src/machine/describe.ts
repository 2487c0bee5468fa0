import { labelOf } from '../checks/evaluate.js';
import { formatPosition } from '../core/source.js';
import type { Check } from '../core/step.js';
import { describeEntry } from '../core/target.js';
import { clip } from '../core/text.js';
import { formatDuration } from '../core/values/duration.js';
import { behaviourOf } from '../verbs/index.js';
import { type Machine, type State, walk } from './compile.js';

export type PlanFormat = 'text' | 'json' | 'mermaid';

export function describeMachine(machine: Machine, format: PlanFormat): string {
  if (format === 'text') return asText(machine);
  return format === 'mermaid'
    ? asMermaid(machine)
    : JSON.stringify(
        { ...machine, states: machine.states.map(outline), cleanup: machine.cleanup.map(outline) },
        null,
        2,
      );
}

/** A state without its step's arguments, which may hold a password as it was typed. */
function outline(state: State) {
  const { id, name, phases, timeout, step, children } = state;
  const behaviour = behaviourOf(step);
  const wanted = behaviour.target?.(step.args);
  const { criteria = [], goal } = id === 'accept' ? (step.args as { criteria: Check[]; goal?: string }) : {};
  const checks = [...criteria, ...(step.expect ?? [])].map((check) => labelOf([check]));
  return {
    id,
    name,
    verb: step.verb,
    at: formatPosition(step.at),
    phases,
    timeout,
    if: step.if && labelOf(step.if),
    optional: step.optional,
    retries: step.retries,
    chain: wanted?.target.map(describeEntry),
    checks: checks.length === 0 && goal ? [`goal ${goal}`] : checks,
    children: children.length > 0 ? children.map((child): object => outline(child)) : undefined,
  };
}

function asText({ name, spec, limits, states, cleanup }: Machine): string {
  const lines = walk([...states, ...cleanup]).flatMap(({ state, depth }) => {
    const { id, chain = [], checks, optional, retries, phases, timeout, ...rest } = outline(state);
    const traits = [
      phases.join(' → '),
      timeout !== limits.step && `timeout ${formatDuration(timeout)}`,
      optional && 'optional',
      retries && `retries ${retries}`,
    ];
    const details = [
      ...(rest.if ? [`if ${rest.if}`] : []),
      ...chain.slice(1).map((entry) => `else ${entry}`),
      ...checks.map((check) => `check ${check}`),
    ];
    const indent = '  '.repeat(depth + 1);
    const title = id === 'accept' ? id : `${id}. ${clip(rest.name)}`;
    return [
      `${indent}${title}  [${traits.filter(Boolean).join('; ')}]`,
      ...details.map((detail) => `${indent}     ${clip(detail)}`),
    ];
  });
  const times = `${formatDuration(limits.step)} a step, ${formatDuration(limits.task)} in all`;
  return [`${name} (${spec}): ${times}`, ...lines].join('\n');
}

function asMermaid({ states, cleanup }: Machine): string {
  const node = ({ id }: State) => `s${id.replaceAll('.', '_')}`;
  const text = (words: string) =>
    `"${clip(words, 80).replace(/[^\p{L}\p{N} .,/-]/gu, (char) => `#${char.codePointAt(0)};`)}"`;
  const edges = (siblings: State[], after: string): string[] =>
    siblings.flatMap((state, index) => {
      const following = siblings[index + 1];
      const [from, next] = [node(state), following ? node(following) : after];
      const [child] = state.children;
      const { if: guard, optional, retries } = state.step;
      return [
        `${from}[${text(state.name)}] --> ${next}`,
        ...(child ? [`${from} -->|round| ${node(child)}`, ...edges(state.children, from)] : []),
        ...(guard ? [`${from} -.->|${text(`unless ${labelOf(guard)}`)}| ${next}`] : []),
        ...(retries ? [`${from} -.->|retry| ${from}`] : []),
        `${from} -.-> ${optional ? next : 'failed'}`,
      ];
    });
  const lines = ['passed([passed])', 'failed([failed])', ...edges(states, 'passed')];
  const [first] = cleanup;
  if (first)
    lines.push(`passed & failed -->|finally| ${node(first)}`, 'ended([ended])', ...edges(cleanup, 'ended'));
  return ['flowchart TD', ...lines.map((line) => `  ${line}`)].join('\n');
}
