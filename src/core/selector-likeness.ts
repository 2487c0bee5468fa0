// Tells a CSS selector that begins with a tag, and so would be taken for words.

const tags = (names: string) => new Set(names.split(/\s+/));

const TAGS =
  tags(`a abbr article aside b blockquote br button canvas cite dd del dfn dialog div dl dt em fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr html i iframe img input ins kbd li main meta nav ol p pre s
  samp section span strong sub sup svg table tbody td textarea tfoot th thead tr u ul`);
/** On their own, these are as likely to be a field's label. */
const WORDY_TAGS =
  tags(`address audio body caption code data details label legend link mark menu meter option output
  picture progress search select small source summary time title video`);

const TAG = /^(?:[a-z][a-z\d]*(?:-[a-z\d]+)*|\*)/;
const QUALIFIERS =
  /^(?:[.#]-?[A-Za-z_][\w-]*|\[\]|:[a-z-]+\(\)|:(?:(?:first|last|only)-[a-z-]+|checked|disabled|empty))*$/;

/** `sure` is no text that a page would show. `likely` could be, as `table.csv` or `a > b` could. */
export function selectorLikeness(words: string): 'sure' | 'likely' | undefined {
  const bare = words
    .replace(/\$\{[^}]*\}/g, 'x')
    .replace(/\[[a-z][\w-]*(?:[~|^$*]?=[^\]]*)?\]/g, '[]')
    .replace(/\((?:[^()]|\([^()]*\))*\)/g, '()');
  const parts = bare
    .trim()
    .split(/\s*[>+~,]\s*|\s+/)
    .map((part) => ({ tag: TAG.exec(part)?.[0] ?? '', rest: part.replace(TAG, '') }));
  const isKnown = (tag: string) => TAGS.has(tag) || WORDY_TAGS.has(tag);
  const isSelector = parts.every(
    ({ tag, rest }) => QUALIFIERS.test(rest) && (tag === '' ? rest !== '' : isKnown(tag) || /[-*]/.test(tag)),
  );
  if (
    !isSelector ||
    !parts.some(({ tag, rest }) => isKnown(tag) || (tag === '' && rest) || /[[:]/.test(rest))
  )
    return undefined;

  const isQualified = parts.some(({ rest }) => rest !== '');
  const isNested = /[>+~]/.test(bare);
  if ((isQualified && isNested) || /\[[\w-]+[~|^$*]?=/.test(words) || bare.includes(':')) return 'sure';
  return isQualified || isNested || parts.every(({ tag }) => TAGS.has(tag)) ? 'likely' : undefined;
}
