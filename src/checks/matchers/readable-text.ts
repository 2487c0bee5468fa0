// Markdown without its syntax, as `as: markdown` writes it.

const FENCED = /^[ >]*(`{3,})[\w+#-]*\n([\s\S]*?)\n[ >]*\1$/;
const INLINE_CODE = /(?<!\\)`([^`\n]+)`/;
const CODE = new RegExp(`${FENCED.source}|${INLINE_CODE.source}`, 'gm');
const LINK =
  /(?<!\\)\[((?:\\.|\[[^[\]\n]*\]|[^[\]\\\n]){0,1000})\]\((?:<[^<>\n]*>|(?:\\.|[^()\s\\])+)(?: "[^"\n]*")?\)/g;
/** `Yes![1](…)` is a citation, and no image. */
const IMAGE = /(?<!\\)!\[(?!\d+\])(?:\\.|[^[\]\\\n]){0,1000}\]\((?:\\.|[^()\s\\])+(?: "[^"\n]*")?\)/g;

function withoutMarks(prose: string): string {
  return prose
    .replace(IMAGE, '')
    .replace(LINK, '$1')
    .replace(/^\|(?: *:?-{3,}:? *\|)+$|^\* \* \*$|^(?:> ?)+|^#{1,6} |<\/?su[pb]>/gm, '')
    .replace(/^\|.*\|$/gm, (row) => row.replace(/(?<!\\)\||<br>/g, ' '))
    .replace(/\*\*(?=\S)((?:\\.|[^*\\\n])+)\*\*/g, '$1')
    .replace(/~~(?=\S)([^~\n]+)~~/g, '$1')
    .replace(/(?<![\w\\])_(?=\S)([^_\n]+)_(?!\w)/g, '$1')
    .replace(/\\([*_[\]<>&#`~|.+=-])/g, '$1');
}

/** What a person reads of a text: no addresses of links, and no marks of emphasis, headings or tables. */
export function readableText(text: string): string {
  let [result, from] = ['', 0];
  // Code is hidden from the rules for prose, and only its length matters.
  for (const { 0: whole, 2: block, 3: inline, index } of text.matchAll(CODE)) {
    result += text.slice(from, index) + (block ?? inline ?? '').replace(/[!-/:-@[-`{-~]/g, 'x');
    from = index + whole.length;
  }
  return withoutMarks(result + text.slice(from));
}
