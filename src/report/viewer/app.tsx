import { useEffect, useMemo, useState } from 'preact/hooks';
import type { TaskResult } from '../../core/results.js';
import { formatDuration } from '../../core/values/duration.js';
import type { Overview } from '../page-data.js';
import { describeUsage, headline, STATUSES } from '../wording.js';
import type { Report, Task } from './blocks.js';
import { Mark } from './parts.js';
import { TaskDetail } from './task-detail.js';
import { Filters, matching, TaskList } from './task-list.js';
import { useView } from './view-state.js';

export function App({ report: { overview, tasks } }: { report: Report }) {
  const [view, change] = useView();
  const shown = useMemo(() => matching(tasks, view), [tasks, view.q, view.status, view.tag]);
  const open = shown.find((task) => task.id === view.task) ?? shown[0];
  const result = useResult(open);
  return (
    <>
      <Header overview={overview} />
      <nav aria-label="Tasks">
        <Filters tasks={tasks} view={view} onChange={(filter) => change({ ...filter, task: '', step: '' })} />
        <TaskList tasks={shown} open={open} view={view} />
      </nav>
      <main key={result?.id}>
        {result ? (
          <TaskDetail
            result={result}
            step={view.task === result.id ? view.step : undefined}
            onStep={(step) => change({ task: result.id, step })}
          />
        ) : (
          !open && <p class="empty">{tasks.length > 0 ? 'No task matches.' : 'No task has a result.'}</p>
        )}
      </main>
    </>
  );
}

function useResult(task: Task | undefined): TaskResult | undefined {
  const [result, setResult] = useState<TaskResult>();
  useEffect(() => {
    let wanted = true;
    void task?.load().then((loaded) => wanted && setResult(loaded));
    return () => {
      wanted = false;
    };
  }, [task]);
  return task && result;
}

function Header({ overview }: { overview: Overview }) {
  const { counts, unfinished, missing, model, warnings } = overview;
  const worst = STATUSES.find((status) => counts[status] > 0) ?? 'skipped';
  const verdict = unfinished && worst !== 'failed' ? 'error' : worst;
  return (
    <header>
      <h1>
        <Mark status={verdict} /> {headline(overview)}
      </h1>
      <ul class="facts">
        <li>{formatDuration(overview.ms)}</li>
        <li>{model.calls > 0 ? describeUsage(model) : 'No model calls'}</li>
        <li>{new Date(overview.startedAt).toLocaleString()}</li>
        <li>taskrun {overview.id}</li>
      </ul>
      {[unfinished, ...warnings].map((text) => text && <p class="notice">{text}</p>)}
      <div class="bar" aria-hidden="true">
        {STATUSES.map(
          (status) => counts[status] > 0 && <i class={status} style={{ flexGrow: counts[status] }} />,
        )}
        {missing > 0 && <i style={{ flexGrow: missing }} />}
      </div>
    </header>
  );
}
