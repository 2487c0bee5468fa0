import { formatDuration } from '../../core/values/duration.js';
import { addressOf, type View } from './address.js';
import type { Task } from './blocks.js';
import { Badges, Mark, moveWithArrows, usePages } from './parts.js';

export function TaskList({ tasks, open, view }: { tasks: Task[]; open: Task | undefined; view: View }) {
  const [page, more] = usePages(tasks);
  // Tab goes past the list in one press, and the arrows move within it.
  const tabStop = page.find((task) => task === open) ?? page[0];
  return (
    <div class="tasks">
      <ul onKeyDown={moveWithArrows}>
        {page.map((task) => (
          <li key={task.id}>
            <a
              class="item"
              href={addressOf({ ...view, task: task.id, step: '' })}
              aria-current={task === open}
              tabIndex={task === tabStop ? 0 : -1}
            >
              <Mark status={task.status} />
              <span class="text">
                <strong>{task.name}</strong>
                <small>{task.row ?? task.spec}</small>
                {task.problem && <small class={task.status}>{task.problem}</small>}
                <Badges kinds={task.notices} />
              </span>
              {task.status !== 'skipped' && <time>{formatDuration(task.ms)}</time>}
            </a>
          </li>
        ))}
      </ul>
      {more}
    </div>
  );
}
