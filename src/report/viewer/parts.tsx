import type { ComponentChild, ComponentChildren } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Status } from '../../core/results.js';
import { formatCount } from '../../core/text.js';
import { STATUS_MARKS } from '../wording.js';

const PAGE_SIZE = 100;

export function Mark({ status }: { status: Status | 'not reached' }) {
  return (
    <span class={`mark ${status === 'not reached' ? 'unreached' : status}`} role="img" aria-label={status}>
      {status !== 'not reached' && STATUS_MARKS[status]}
    </span>
  );
}

export function Badges({ kinds }: { kinds: string[] }) {
  if (kinds.length === 0) return null;
  return (
    <span class="badges">
      {[...new Set(kinds)].map((kind) => (
        <span class="badge warning">{kind}</span>
      ))}
    </span>
  );
}

export function Section({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      {children}
    </section>
  );
}

/** Text, as a link only if the whole of it is a web address. */
export function Text({ text }: { text: string }) {
  if (!/^https?:\/\/\S+$/.test(text)) return <>{text}</>;
  return (
    <a href={text} target="_blank" rel="noreferrer">
      {text}
    </a>
  );
}

/** The address of a file in the run's folder. */
export function fileHref(path: string): string {
  return path.split('/').filter(Boolean).map(encodeURIComponent).join('/');
}

export function FileLinks({ paths }: { paths: string[] }) {
  return (
    <ul class="files">
      {paths.map((path) => (
        <li>
          <a href={fileHref(path)} title={path} download>
            {path.split('/').at(-1)}
          </a>
        </li>
      ))}
    </ul>
  );
}

/** A part of a long list, which holds `wanted`, and the buttons that show the items after and before it. */
export function usePages<T>(items: T[], wanted?: T): [T[], ComponentChild, ComponentChild] {
  const place = useMemo(() => (wanted ? items.indexOf(wanted) : -1), [items, wanted]);
  const [shown, setShown] = useState({ items, from: 0, to: PAGE_SIZE });
  let { from, to } = shown.items === items ? shown : { from: 0, to: PAGE_SIZE };
  if (place >= 0 && (place < from || place >= to)) {
    from = place - (place % PAGE_SIZE);
    to = from + PAGE_SIZE;
  }
  const button = (text: string, left: number, range: { from: number; to: number }) =>
    left > 0 && (
      <button type="button" class="more" onClick={() => setShown({ items, ...range })}>
        {text} ({formatCount(left)} left)
      </button>
    );
  return [
    items.slice(from, to),
    button('Show more', items.length - to, { from, to: 2 * to - from }),
    button('Show earlier', from, { from: Math.max(0, 2 * from - to), to }),
  ];
}

/** What `load` gives for `input`. The last value stays until the next is ready, so that the page does not flash. */
export function useLoaded<I, T>(input: I | undefined, load: (input: I) => Promise<T>): T | undefined {
  const [value, setValue] = useState<T>();
  useEffect(() => {
    let isWanted = true;
    if (input) void load(input).then((loaded) => isWanted && setValue(loaded));
    else setValue(undefined);
    return () => {
      isWanted = false;
    };
  }, [input]);
  return input && value;
}

/** Scrolls a list to its current item, if that is out of sight. The page around it stays where it is. */
export function revealIn(list: HTMLElement | null): void {
  const item = list?.querySelector('.item[aria-current="true"]')?.getBoundingClientRect();
  if (!list || !item) return;
  const { top, bottom, height } = list.getBoundingClientRect();
  if (item.top < top || item.bottom > bottom) list.scrollBy(0, item.top - top - (height - item.height) / 2);
}
