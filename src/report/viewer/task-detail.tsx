import { useMemo } from 'preact/hooks';
import type { PageLog, StepResult, TaskResult } from '../../core/results.js';
import { counted } from '../../core/text.js';
import { formatDuration } from '../../core/values/duration.js';
import { findingsOf } from '../findings.js';
import { describeUsage, failingStep, noticesOf, retryNotices, stepTitle } from '../wording.js';
import { Value } from './data.js';
import { Checks, Findings } from './evidence.js';
import { Mark, Section, usePages } from './parts.js';
import { pathOf } from './path.js';
import { StepDetail } from './step-detail.js';
import { StepList } from './step-list.js';

interface Props {
  result: TaskResult;
  /** The index of the step that the reader chose. */
  step: string | undefined;
  onStep(step: string): void;
}

export function TaskDetail({ result, step, onStep }: Props) {
  const { steps, status, error, row, data, logs } = result;
  const path = useMemo(() => pathOf(result), [result]);
  const failing = failingStep(result);
  const selected = steps[Number(step)] ?? failing ?? steps.at(-1);
  const select = (chosen: StepResult) => onStep(String(steps.indexOf(chosen)));
  const screenshotStep =
    selected && steps.slice(0, steps.indexOf(selected) + 1).findLast((earlier) => earlier.shot);
  const criteria = steps.find(({ id }) => id === 'accept')?.checks ?? [];
  return (
    <article>
      <Heading result={result} />
      {error && (
        <section class={`failure ${status}`} aria-label="Failure">
          <h3>{failing ? `${error.code} in ${stepTitle(failing)}` : error.code}</h3>
          <Findings findings={findingsOf(result)} />
          {logs.length > 0 && (
            <button
              type="button"
              class="link"
              onClick={() => document.querySelector('.logs')?.scrollIntoView({ block: 'center' })}
            >
              The page logged {counted(logs.length, 'error')}
            </button>
          )}
        </section>
      )}
      {result.reason && <p class="notice">Skipped: {result.reason}</p>}
      <Notices result={result} onSelect={select} />
      {path.length > 0 && (
        <Section title="Path">
          <div class="path">
            <StepList path={path} selected={selected} onSelect={select} />
            {selected && <StepDetail step={selected} screenshotStep={screenshotStep} />}
          </div>
        </Section>
      )}
      {criteria.length > 0 && (
        <Section title="Acceptance criteria">
          <Checks checks={criteria} />
        </Section>
      )}
      {logs.length > 0 && <Logs logs={logs} />}
      {Object.entries({ Row: row, Data: data }).map(
        ([title, record = {}]) =>
          Object.keys(record).length > 0 && (
            <Section title={title}>
              <Value value={record} />
            </Section>
          ),
      )}
    </article>
  );
}

function Heading({ result: { status, name, goal, spec, ms, model, tags } }: { result: TaskResult }) {
  return (
    <div>
      <h2>
        <Mark status={status} /> {name}
      </h2>
      <ul class="facts">
        <li>{spec}</li>
        <li>{formatDuration(ms)}</li>
        {model.calls > 0 && <li>{describeUsage(model)}</li>}
        {tags.map((tag) => (
          <li class="badge">{tag}</li>
        ))}
      </ul>
      {goal && <p class="goal">{goal}</p>}
    </div>
  );
}

function Notices({ result, onSelect }: { result: TaskResult; onSelect(step: StepResult): void }) {
  const { steps, retried = [] } = result;
  const notices = useMemo(() => steps.flatMap(noticesOf), [steps]);
  if (notices.length + retried.length === 0) return null;
  return (
    <ul class="notice" aria-label="Fallbacks, heals and retries">
      {retryNotices(result).map((text, index) => (
        <li>
          <b>retried</b> the whole task: {text}{' '}
          {retried[index]?.shot && <a href={retried[index].shot}>screenshot</a>}
        </li>
      ))}
      {notices.map(({ kind, step, text }) => (
        <li>
          <b>{kind}</b>{' '}
          <button type="button" class="link" onClick={() => onSelect(step)}>
            {stepTitle(step)}
          </button>
          : {text}
        </li>
      ))}
    </ul>
  );
}

function Logs({ logs }: { logs: PageLog[] }) {
  const [page, more] = usePages(logs);
  return (
    <Section title="Console and network errors">
      <dl class="logs">{page.map(({ kind, text }) => [<dt>{kind}</dt>, <dd>{text}</dd>])}</dl>
      {more}
    </Section>
  );
}
