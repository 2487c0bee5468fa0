import { useLayoutEffect, useRef } from 'preact/hooks';
import type { StepResult } from '../../core/results.js';
import { formatDuration } from '../../core/values/duration.js';
import { hasFailed, noticesOf } from '../wording.js';
import { Badges, Mark, revealIn } from './parts.js';
import { type PathNode, stepForKey, stepsIn } from './path.js';

interface Selection {
  selected: StepResult | undefined;
  onSelect(step: StepResult): void;
}

export function StepList({ path, ...selection }: Selection & { path: PathNode[] }) {
  const { selected, onSelect } = selection;
  const list = useRef<HTMLOListElement>(null);
  const isByKey = useRef(false);
  useLayoutEffect(() => {
    revealIn(list.current);
    // Another round's steps are other elements, so the focus has to follow.
    if (isByKey.current) list.current?.querySelector<HTMLElement>('.item[aria-current="true"]')?.focus();
    isByKey.current = false;
  }, [selected]);
  const moveWithArrows = (event: KeyboardEvent) => {
    const next = selected && !event.altKey && !event.metaKey && stepForKey(path, selected, event.key);
    if (!next) return;
    event.preventDefault();
    isByKey.current = true;
    onSelect(next);
  };
  return (
    <ol class="steps" ref={list} onKeyDown={moveWithArrows}>
      {path.map((node) => (
        <State node={node} {...selection} />
      ))}
    </ol>
  );
}

function State({ node: { name, step, rounds }, ...selection }: Selection & { node: PathNode }) {
  return (
    <li>
      {step ? (
        <button
          type="button"
          class="item"
          aria-current={step === selection.selected}
          tabIndex={step === selection.selected ? 0 : -1}
          onClick={() => selection.onSelect(step)}
        >
          <Mark status={step.status} />
          <span class="text">
            {name}
            {step.input && <q>{step.input}</q>}
            <Badges kinds={noticesOf(step).map((notice) => notice.kind)} />
          </span>
          <time>{step.status === 'skipped' ? 'skipped' : formatDuration(step.ms)}</time>
        </button>
      ) : (
        <div class="item unreached">
          <Mark status="not reached" />
          <span class="text">{name}</span>
          <small aria-hidden="true">not reached</small>
        </div>
      )}
      {rounds.length > 0 && <Rounds rounds={rounds} {...selection} />}
    </li>
  );
}

/** A loop shows one round at a time: the one with the selected step, else the one that failed, else the first. */
function Rounds({ rounds, ...selection }: Selection & { rounds: PathNode[][] }) {
  const steps = rounds.map(stepsIn);
  const holding = steps.findIndex((round) => round.some((step) => step === selection.selected));
  const failed = steps.findIndex((round) => round.some(hasFailed));
  const open = holding >= 0 ? holding : Math.max(0, failed);
  return (
    <div class="inside">
      {steps[0]?.[0]?.round !== undefined && (
        <div class="rounds">
          <span>Round&nbsp;</span>
          {steps.map((round, index) => (
            <RoundButton steps={round} open={index === open} onSelect={selection.onSelect} />
          ))}
        </div>
      )}
      <ol>
        {rounds[open]?.map((node) => (
          <State node={node} {...selection} />
        ))}
      </ol>
    </div>
  );
}

function RoundButton({
  steps,
  open,
  onSelect,
}: Pick<Selection, 'onSelect'> & { steps: StepResult[]; open: boolean }) {
  const [first] = steps;
  if (!first) return null;
  const failed = steps.findLast(hasFailed);
  const withNotice = steps.find((step) => noticesOf(step).length > 0);
  return (
    <button
      type="button"
      class={failed?.status ?? (withNotice ? 'warning' : 'passed')}
      aria-label={`Round ${first.round}, ${failed?.status ?? 'passed'}`}
      aria-pressed={open}
      tabIndex={open ? 0 : -1}
      onClick={() => onSelect(failed ?? withNotice ?? first)}
    >
      {first.round}
    </button>
  );
}
