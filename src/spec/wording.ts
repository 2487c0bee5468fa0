import leven from 'leven';

const LONGEST_QUOTE = 80;
const MAX_LISTED = 30;

/** Something that was typed, or is to be, set off from the sentence around it. */
export function code(text: string): string {
  const short = text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text;
  return `\`${short.replaceAll('\n', ' ')}\``;
}

/** `text` in the YAML quotes that change it least. */
export function yamlString(text: string): string {
  return /["\\]/.test(text) ? `'${text.replaceAll("'", "''")}'` : `"${text}"`;
}

export function listed(words: readonly string[], conjunction: 'and' | 'or'): string {
  if (words.length > MAX_LISTED) return `${words.slice(0, MAX_LISTED).join(', ')} and more`;
  if (words.length < 2) return words.join('');
  return `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}`;
}

/** The known word that `typed` is most likely a typo of. */
export function nearest(typed: string, known: readonly string[]): string | undefined {
  const word = fold(typed);
  const allowed = word.length < 4 ? 1 : 2;
  const close = known
    .map((each) => ({ each, distance: distanceBetween(word, fold(each), allowed) }))
    .filter(({ distance }) => distance <= allowed);
  return close.sort((a, b) => a.distance - b.distance)[0]?.each;
}

/** A sentence that offers the nearest known word, else all of them after `lead`. */
export function suggestion(typed: string, known: readonly string[], lead: string): string {
  const near = nearest(typed, known);
  if (near) return `Did you mean ${code(near)}?`;
  return known.length ? `${lead} ${listed(known, 'and')}.` : '';
}

export function sentences(...parts: (string | undefined | false)[]): string {
  return parts.filter(Boolean).join(' ');
}

function fold(word: string): string {
  return word.toLowerCase().replace(/[-_\s]/g, '');
}

function distanceBetween(a: string, b: string, allowed: number): number {
  const distance = leven(a, b, { maxDistance: allowed + 1 });
  // Two swapped letters count as two edits, but are the commonest typo.
  return distance === 2 && [...a].sort().join('') === [...b].sort().join('') ? 0.5 : distance;
}
