import { useEffect, useMemo, useRef } from 'preact/hooks';
import { formatCount } from '../../core/text.js';
import { formatDuration } from '../../core/values/duration.js';
import type { Task } from './blocks.js';
import { Badges, Mark, moveWithArrows, usePages } from './parts.js';
import { hashOf, type View } from './view-state.js';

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
              href={hashOf({ ...view, task: task.id, step: '' })}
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

/** Every word of the search must be somewhere in the task's listing. */
export function matching(tasks: Task[], { q = '', status, tag }: View): Task[] {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = ({ name, spec, tags, row, problem, code }: Task) => {
    const text = [name, spec, tags, row, problem, code].join('\n').toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return tasks.filter(
    (task) =>
      (!status || task.status === status || task.notices.some((kind) => kind === status)) &&
      (!tag || task.tags.includes(tag)) &&
      (words.length === 0 || hasWords(task)),
  );
}

interface Props {
  tasks: Task[];
  view: View;
  onChange(filter: View): void;
}

export function Filters({ tasks, view, onChange }: Props) {
  const states = useMemo(
    () => tally([...tasks.map((task) => task.status), ...tasks.flatMap((task) => task.notices)]),
    [tasks],
  );
  const tags = useMemo(() => tally(tasks.flatMap((task) => task.tags)).sort(), [tasks]);
  const search = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focusSearch = (event: KeyboardEvent) => {
      if (event.key !== '/' || event.target === search.current) return;
      event.preventDefault();
      search.current?.select();
    };
    addEventListener('keydown', focusSearch);
    return () => removeEventListener('keydown', focusSearch);
  }, []);

  const chip = (status: string, count: number) => (
    <button
      type="button"
      aria-pressed={(view.status ?? '') === status}
      onClick={() => onChange({ status: view.status === status ? '' : status })}
    >
      {status || 'all'} <b class={status}>{formatCount(count)}</b>
    </button>
  );
  return (
    <search>
      <input
        ref={search}
        type="search"
        aria-label="Search"
        placeholder="Search names, rows, errors  ( / )"
        value={view.q ?? ''}
        onInput={(event) => onChange({ q: event.currentTarget.value })}
      />
      {chip('', tasks.length)}
      {states.map(([status, count]) => chip(status, count))}
      {tags.length > 0 && (
        <select
          aria-label="Tag"
          value={view.tag ?? ''}
          onChange={(event) => onChange({ tag: event.currentTarget.value })}
        >
          <option value="">any tag</option>
          {tags.map(([tag, count]) => (
            <option value={tag}>{`${tag} (${formatCount(count)})`}</option>
          ))}
        </select>
      )}
    </search>
  );
}

function tally(values: string[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts];
}
