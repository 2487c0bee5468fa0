// The selectors of Chrome DevTools Recorder, as a target.
import { isStableName } from '../../core/names/meaning.js';
import { entryFromText, mistakenSelector, type Target, type TargetEntry } from '../../core/target.js';

/** Chrome's own names for roles that ARIA spells otherwise, or does not have. */
const ROLES: Record<string, string | undefined> = { image: 'img', generic: undefined, StaticText: undefined };

function fromAria(selector: string, isAlone: boolean): TargetEntry | undefined {
  const attribute = (name: string) => new RegExp(String.raw`\[${name}=(["'])(.*?)\1\]`).exec(selector)?.[2];
  const name = attribute('name') ?? selector.replace(/\[(role|name)=(["']).*?\2\]/g, '').trim();
  const given = attribute('role');
  const role = given && (Object.hasOwn(ROLES, given) ? ROLES[given] : given);
  if (role) return { by: 'role', value: role, ...(name && { name }) };
  if (!name) return undefined;
  const words = entryFromText(name);
  // Words cannot be narrowed by `within`.
  return isAlone && words.by === 'words' && !mistakenSelector(words, 'likely')
    ? words
    : { by: 'label', value: name };
}

function entryOf(selector: string, isAlone: boolean): TargetEntry | undefined {
  const [, kind, rest = selector] = /^(aria|text|xpath|pierce)\/(.*)$/s.exec(selector) ?? [];
  if (kind === 'aria') return fromAria(rest, isAlone);
  if (rest.trim() === '') return undefined;
  return { by: kind === 'text' || kind === 'xpath' ? kind : 'css', value: rest };
}

/** Each part of a list is looked for inside the one before. */
function nested(parts: string[]): TargetEntry | undefined {
  // An icon inside a named control says nothing more.
  const named =
    parts.length > 1 && /^aria\/\[role=.(image|generic).\]$/.test(parts.at(-1) ?? '')
      ? parts.slice(0, -1)
      : parts;
  const entry = entryOf(named.at(-1) ?? '', named.length === 1);
  const box = named.length > 1 ? nested(named.slice(0, -1)) : undefined;
  return entry && box ? { ...entry, within: [box] } : entry;
}

/** Lower is better: names, then markup that a person chose, then generated ids and positions. */
function rankOf({ by, value }: TargetEntry): number {
  if (by !== 'css' && by !== 'xpath') return by === 'text' ? 1 : 0;
  const ids = [...value.matchAll(/#([^\s>.[]+)|@id="([^"]+)"/g)].map(([, css, xpath]) => css ?? xpath ?? '');
  const isPlaced = /:nth-|\[\d+\]|^\/html/.test(value);
  return isPlaced || !ids.every(isStableName) ? 3 : 2;
}

export function targetOf(selectors: (string | string[])[], isField: boolean): Target {
  const entries = selectors.flatMap((selector) => nested([selector].flat()) ?? []);
  const distinct = [...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values()];
  // The "text" of a field is what was typed in it, which may be a password.
  return distinct.filter(({ by }) => !isField || by !== 'text').sort((a, b) => rankOf(a) - rankOf(b));
}
