import { useEffect, useMemo, useRef } from 'preact/hooks';
import { groupedBy } from '../../core/group.js';
import { formatDuration } from '../../core/values/duration.js';
import type { Task } from './blocks.js';
import { RecentOutcomes } from './history.js';
import { Badges, Mark, revealIn, usePages } from './parts.js';
import { rowLabeller } from './row-labels.js';
import { type ChangeView, hashOf, type View } from './view-state.js';

interface Props {
  all: Task[];
  /** Those that match the filters. */
  tasks: Task[];
  open: Task | undefined;
  view: View;
  change: ChangeView;
}

export function TaskList({ all, tasks, open, view, change }: Props) {
  const [page, more, earlier] = usePages(tasks, open);
  const labelOf = useMemo(() => labellerFor(all), [all]);
  const list = useRef<HTMLDivElement>(null);
  useEffect(() => revealIn(list.current), [open]);
  // Tab goes past the list in one press, and the arrows move within it.
  const tabStop = page.find((task) => task === open) ?? page[0];
  const choose = (task: Task) => change({ task: task.id, step: '' });

  const moveWithArrows = (event: KeyboardEvent) => {
    const links = [...(list.current?.querySelectorAll<HTMLElement>('.item') ?? [])];
    const offset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const place = offset ? links.indexOf(event.target as HTMLElement) + offset : -1;
    if (!page[place]) return;
    event.preventDefault();
    links[place]?.focus();
    choose(page[place]);
  };
  return (
    <div class="tasks" ref={list}>
      {earlier}
      <ul onKeyDown={moveWithArrows}>
        {page.map((task) => (
          <li key={task.id}>
            <a
              class="item"
              href={hashOf({ ...view, task: task.id, step: '' })}
              aria-current={task === open}
              tabIndex={task === tabStop ? 0 : -1}
            >
              <Mark status={task.status} />
              <span class="text">
                <strong>{labelOf(task) || task.name}</strong>
                <small>
                  {task.repeat && `repeat ${task.repeat} · `}
                  {task.row ? task.name : task.spec}
                </small>
                {task.problem && <small class={task.status}>{task.problem}</small>}
                <Badges kinds={task.notices} />
              </span>
              <span class="aside">
                {task.status !== 'skipped' && <time>{formatDuration(task.ms)}</time>}
                <RecentOutcomes letters={task.history} />
              </span>
            </a>
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}

function labellerFor(tasks: Task[]): (task: Task) => string | undefined {
  const bySpec = [...groupedBy(tasks, ({ spec }) => spec)];
  const labellers = new Map(
    bySpec.map(([spec, own]) => [spec, rowLabeller(own.flatMap(({ row }) => (row ? [row] : [])))]),
  );
  return ({ spec, row }) => row && labellers.get(spec)?.(row);
}
