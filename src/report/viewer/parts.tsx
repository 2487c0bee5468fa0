import type { ComponentChild, ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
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

/** The start of a long list, and the button that shows more of it. */
export function usePages<T>(items: T[]): [T[], ComponentChild] {
  const [shown, setShown] = useState({ items, count: PAGE_SIZE });
  const count = shown.items === items ? shown.count : PAGE_SIZE;
  const more = items.length > count && (
    <button type="button" class="more" onClick={() => setShown({ items, count: count * 2 })}>
      Show more ({formatCount(items.length - count)} left)
    </button>
  );
  return [items.slice(0, count), more];
}

/** Lets the arrow keys open a list's next or previous item. */
export function moveWithArrows(event: KeyboardEvent): void {
  const offset = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const items = [...(event.currentTarget as Element).querySelectorAll<HTMLElement>('.item[aria-current]')];
  const next = offset && items[items.indexOf(event.target as HTMLElement) + offset];
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.click();
}
