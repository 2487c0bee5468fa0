import { useMemo } from 'preact/hooks';
import { loadTask, type Report, type Task } from './blocks.js';
import { DataPage } from './data-page.js';
import { Filters, useMatching } from './filters.js';
import { Header } from './header.js';
import { useLoaded } from './parts.js';
import { TaskDetail } from './task-detail.js';
import { TaskList } from './task-list.js';
import { type ChangeView, hashOf, useView, type View } from './view-state.js';

interface PageProps {
  report: Report;
  view: View;
  change: ChangeView;
}

export function App({ report }: { report: Report }) {
  const [view, change] = useView();
  const showsData = view.view === 'data' && report.overview.tables.length > 0;
  const Page = showsData ? DataPage : TasksPage;
  return (
    <>
      <Header overview={report.overview} showsData={showsData} />
      <Page report={report} view={view} change={change} />
    </>
  );
}

function TasksPage({ report: { overview, tasks }, view, change }: PageProps) {
  const { found, shown } = useMatching(tasks, view);
  const chosen = useMemo(
    () => (view.task ? tasks.find(({ id }) => id === view.task) : undefined),
    [tasks, view.task],
  );
  const open = view.task ? chosen : shown[0];
  const loaded = useLoaded(open, async (task: Task) => ({ task, result: await loadTask(task) }));
  const listLink = hashOf({ ...view, task: '', step: '' });
  return (
    <>
      <nav aria-label="Tasks" class={view.task ? 'behind' : undefined}>
        <Filters tasks={tasks} found={found} view={view} onChange={change} />
        <TaskList all={tasks} tasks={shown} open={open} view={view} change={change} />
      </nav>
      <main key={loaded?.task.id}>
        {view.task && (
          <a class="back" href={listLink}>
            ← All tasks
          </a>
        )}
        {loaded && (
          <TaskDetail
            {...loaded}
            overview={overview}
            view={view}
            onStep={(step) => change({ task: loaded.task.id, step })}
          />
        )}
        {!open && <p class="empty">{whyEmpty(tasks, view)}</p>}
      </main>
    </>
  );
}

function whyEmpty(tasks: Task[], { task }: View): string {
  if (task)
    return 'The link names a task that is not in this run. It may be from another run, or its row has changed.';
  return tasks.length > 0 ? 'No task matches.' : 'No task has a result.';
}
