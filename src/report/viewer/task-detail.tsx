import { useEffect, useMemo } from 'preact/hooks';
import type { PageLog, StepResult } from '../../core/results.js';
import { counted } from '../../core/text.js';
import { formatDuration } from '../../core/values/duration.js';
import { findingsOf } from '../findings.js';
import type { PageOverview } from '../page-data.js';
import {
  describeUsage,
  failingStep,
  failureScreenshot,
  mockNotices,
  noticesOf,
  retryNotices,
  rowText,
  shorten,
  stepTitle,
} from '../wording.js';
import type { LoadedTask, Task } from './blocks.js';
import { PartialNotice, Value } from './data.js';
import { Checks, Findings } from './evidence.js';
import { Comparison, Outcomes } from './history.js';
import { FileLinks, fileHref, Mark, Section, usePages } from './parts.js';
import { pathOf } from './path.js';
import { StepDetail } from './step-detail.js';
import { StepList } from './step-list.js';
import type { View } from './view-state.js';

const MAX_ROW_LENGTH = 300;

interface Props {
  task: Task;
  result: LoadedTask;
  overview: PageOverview;
  view: View;
  /** Gets the index of the step that the reader chose. */
  onStep(step: string): void;
}

export function TaskDetail({ task, result, overview, view, onStep }: Props) {
  const { steps, status, error, row, data, logs, lastPass, downloads } = result;
  const step = view.task === result.id ? view.step : undefined;
  useEffect(() => {
    // On a phone the page still stands where the list was scrolled to.
    if (step) document.querySelector('.steps [aria-current="true"]')?.scrollIntoView({ block: 'nearest' });
    else if (view.task) scrollTo(0, 0);
  }, [view.task]);
  const path = useMemo(() => pathOf(result), [result]);
  const failing = failingStep(result);
  const selected = steps[Number(step)] ?? failing ?? steps.at(-1);
  const select = (chosen: StepResult) => onStep(String(steps.indexOf(chosen)));
  const screenshotStep =
    selected && steps.slice(0, steps.indexOf(selected) + 1).findLast((earlier) => earlier.shot);
  const criteria = steps.find(({ id }) => id === 'accept')?.checks ?? [];
  const failurePath = failureScreenshot(result);
  const failureShot = steps.findLast(({ shot }) => shot && shot.path === failurePath)?.shot;
  const files = overview.files.filter(({ spec }) => spec === result.spec).map((file) => file.path);
  // The data files hold only what passed.
  const wholeData = [...(downloads ?? []), ...(status === 'passed' ? files : ['results.jsonl'])];
  return (
    <article>
      <Heading result={result} />
      <Outcomes task={task} runs={overview.earlierRuns[result.spec]} view={view} />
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
      {lastPass && failureShot && <Comparison lastPass={lastPass} shot={failureShot} />}
      {downloads && (
        <Section title="Downloads">
          <FileLinks paths={downloads} />
        </Section>
      )}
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
      {row && (
        <Section title="Row">
          <Value value={row} />
        </Section>
      )}
      {Object.keys(data).length > 0 && (
        <Section title="Data">
          {result.isPartial && <PartialNotice paths={wholeData} />}
          <Value value={data} />
        </Section>
      )}
    </article>
  );
}

function Heading({ result: { status, name, goal, spec, ms, model, tags, row } }: { result: LoadedTask }) {
  return (
    <div>
      <h2>
        <Mark status={status} /> {name}
      </h2>
      {row && <p class="row">{shorten(rowText({ row }) ?? '', MAX_ROW_LENGTH)}</p>}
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

function Notices({ result, onSelect }: { result: LoadedTask; onSelect(step: StepResult): void }) {
  const { steps, retried = [] } = result;
  const notices = useMemo(() => steps.flatMap(noticesOf), [steps]);
  const mocks = mockNotices(result);
  if (mocks.length + notices.length + retried.length === 0) return null;
  return (
    <ul class="notice" aria-label="Fallbacks, heals and retries">
      {mocks.map((text) => (
        <li>
          <b>mocked</b> {text}
        </li>
      ))}
      {retryNotices(result).map((text, index) => (
        <li>
          <b>retried</b> the whole task: {text}{' '}
          {retried[index]?.shot && <a href={fileHref(retried[index].shot)}>screenshot</a>}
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
