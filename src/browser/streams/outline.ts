// The kinds of message in a stream, less all that they say: enough to know how such a stream ends.
import { leavesOf, type Message } from './messages.js';

export interface Outline {
  /** Each kind that it has, the commonest first. */
  kinds: string[];
  /** The kind of its last message, if that is like no other and only marks the end. */
  marker?: string;
}

const KIND_KEY = /^(?:type|event|kind|object|action|op|status|state)$/i;
const TOKEN = /^[\w.:/-]{0,64}$/;

function kindOf({ name, fields, value }: Message): string {
  const parts = Object.entries(fields).map(([key, each]) => {
    const tellsKind = each === true || (KIND_KEY.test(key) && /^[a-z_.-]+$/i.test(`${each}`));
    return tellsKind ? `${key}=${each}` : key;
  });
  return [name, typeof value, ...parts.sort()].join(' ');
}

/** A list of sources or a last word may be missing from the next answer. A flag or a count will not be. */
function isMarker(last: Message, usual: Message): boolean {
  if (last.value === undefined) return last.event !== usual.event && TOKEN.test(last.data);
  if (Object.values(last.fields).includes(true)) return true;
  const isBare = Object.entries(last.fields).every(
    ([key, each]) =>
      !Array.isArray(each) &&
      (!each || !(key in usual.fields) || KIND_KEY.test(key) || each === usual.fields[key]),
  );
  return (
    isBare &&
    [...leavesOf(last.value)].every(([, leaf]) => TOKEN.test(`${leaf}`)) &&
    typeof last.value === 'object' &&
    !Array.isArray(last.value)
  );
}

export function outlineOf(messages: Message[]): Outline {
  const all = messages.map(kindOf);
  const counts = new Map<string, number>();
  for (const kind of all) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const kinds = [...counts].sort(([, a], [, b]) => b - a).map(([kind]) => kind);
  const [last, usual] = [messages.at(-1), messages[all.indexOf(kinds[0] ?? '')]];
  const isAlone = counts.get(all.at(-1) ?? '') === 1 && last !== usual;
  return { kinds, marker: last && usual && isAlone && isMarker(last, usual) ? all.at(-1) : undefined };
}
