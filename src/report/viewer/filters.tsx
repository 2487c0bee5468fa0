import { useEffect, useMemo, useRef } from 'preact/hooks';
import { formatCount } from '../../core/text.js';
import { rowText } from '../wording.js';
import type { Task } from './blocks.js';
import type { View } from './view-state.js';

/** Keeps the items in whose text every word of the search is somewhere. */
export function searcher<T>(items: T[], textOf: (item: T) => string): (search?: string) => T[] {
  let texts: string[] | undefined;
  return (search = '') => {
    const words = search.toLowerCase().split(/\s+/).filter(Boolean);
    if (words.length === 0) return items;
    texts ??= items.map((item) => textOf(item).toLowerCase());
    return items.filter((_, index) => words.every((word) => texts?.[index]?.includes(word)));
  };
}

const statesOf = (task: Task): string[] => [task.status, ...task.notices];
export const hasState = (task: Task, state?: string) => !state || statesOf(task).includes(state);

/** `found` has the search and the tag applied, and `shown` the state too. */
export function useMatching(tasks: Task[], { q, status, tag }: View): Record<'found' | 'shown', Task[]> {
  const search = useMemo(
    () =>
      searcher(tasks, (task) =>
        [task.name, task.spec, task.tags, rowText(task), task.problem, task.code].join('\n'),
      ),
    [tasks],
  );
  const found = useMemo(() => search(q).filter(({ tags }) => !tag || tags.includes(tag)), [search, q, tag]);
  const shown = useMemo(() => found.filter((task) => hasState(task, status)), [found, status]);
  return { found, shown };
}

interface Props {
  tasks: Task[];
  /** Those that the search has left. */
  found: Task[];
  view: View;
  onChange(filter: View): void;
}

export function Filters(props: Props) {
  const { tasks, view, onChange } = props;
  const tags = useMemo(() => [...tally(tasks, (task) => task.tags)].sort(), [tasks]);
  return (
    <search>
      <SearchBox {...props} placeholder="Search names, rows, errors" />
      <StateChips {...props} />
      {tags.length > 0 && (
        <select
          aria-label="Tag"
          value={view.tag ?? ''}
          onChange={(event) => onChange({ tag: event.currentTarget.value })}
        >
          <option value="">any tag</option>
          {tags.map(([tag]) => (
            <option value={tag}>{tag}</option>
          ))}
        </select>
      )}
    </search>
  );
}

export function SearchBox({
  view,
  onChange,
  placeholder,
}: Pick<Props, 'view' | 'onChange'> & { placeholder: string }) {
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focus = (event: KeyboardEvent) => {
      if (event.key !== '/' || event.target === box.current) return;
      event.preventDefault();
      box.current?.select();
    };
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, []);
  return (
    <input
      ref={box}
      type="search"
      aria-label="Search"
      placeholder={`${placeholder}  ( / )`}
      value={view.q ?? ''}
      onInput={(event) => onChange({ q: event.currentTarget.value })}
    />
  );
}

export function StateChips({ tasks, found, view, onChange }: Props) {
  const states = useMemo(
    () => [
      ...new Set([
        ...tally(tasks, ({ status }) => [status]).keys(),
        ...tally(tasks, ({ notices }) => notices).keys(),
      ]),
    ],
    [tasks],
  );
  const counts = useMemo(() => tally(found, statesOf).set('', found.length), [found]);
  return ['', ...states].map((state) => (
    <button
      type="button"
      aria-pressed={(view.status ?? '') === state}
      onClick={() => onChange({ status: view.status === state ? '' : state })}
    >
      {state || 'all'} <b class={state}>{formatCount(counts.get(state) ?? 0)}</b>
    </button>
  ));
}

function tally(tasks: Task[], valuesOf: (task: Task) => string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const task of tasks)
    for (const value of valuesOf(task)) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
