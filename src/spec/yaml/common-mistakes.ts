import { isScalar, isSeq, type ParsedNode, type Scalar } from 'yaml';
import { code, yamlString } from '../wording.js';

const ATTRIBUTE_SELECTOR = /^\[\s*(?:[\w:-]+[~|^$*]?=[^,]*|(?:data|aria)-[\w-]+)\]$/;
const CURLY_QUOTED = /^[“”„‘’]([^“”„]*)[“”‘’]$/;

/** What to write in place of the value of `key`, or of a list item. */
export function quoteIt(text: string, key?: string): string {
  return `Quote it: ${code(`${key === undefined ? '' : `${key}: `}${yamlString(text)}`)}.`;
}

export function misreading(
  node: ParsedNode,
  text: string,
  key: string | undefined,
  bareKeys: readonly string[],
): string | undefined {
  if (node.tag && !/^tag:yaml\.org,2002:(str|int|float|bool|map|seq)$/.test(node.tag)) {
    return 'YAML reads a leading `!` as a tag and drops the word. Put the whole value in quotes.';
  }
  if (isSeq(node) && node.flow && key !== 'tags') {
    const typed = text.slice(node.range[0], node.range[1]);
    if (ATTRIBUTE_SELECTOR.test(typed)) return `YAML reads ${code(typed)} as a list. ${quoteIt(typed, key)}`;
  }
  if (!isScalar(node)) return undefined;
  if (node.type === 'QUOTE_DOUBLE' && node.source.includes('\b')) {
    return 'In double quotes, YAML reads `\\b` as a backspace. Use single quotes.';
  }
  if (node.type !== 'PLAIN') return undefined;
  if (node.source !== '') return plainMisreading(node, text, key);
  return key !== undefined && bareKeys.includes(key) ? undefined : emptiness(commentAfter(node, text), key);
}

function plainMisreading(node: Scalar.Parsed, text: string, key?: string): string | undefined {
  const comment = commentAfter(node, text);
  if (isLostTail(node, comment)) {
    return (
      `YAML reads ${code(comment.trim())} as a comment, which leaves only ${code(node.source)}. ` +
      `${quoteIt(node.source + comment, key)} If it is a comment, put two spaces before the \`#\`.`
    );
  }
  const inner = CURLY_QUOTED.exec(node.source)?.[1];
  if (inner === undefined) return undefined;
  return (
    `Curly quotes are not quotes to YAML, so they would be part of the text. Write ${code(yamlString(inner))}, ` +
    `or ${code(yamlString(node.source))} to keep them.`
  );
}

/** `Order #123` and `Invoice # 1042` are text; `Save # the draft` and `Save  #2` end in comments. */
function isLostTail({ source, value }: Scalar.Parsed, comment: string): boolean {
  if (typeof value === 'boolean') return false;
  return /^ #[^\s#]/.test(comment) || (/^ # \d{2,}\b/.test(comment) && !/\d/.test(source));
}

function commentAfter(node: Scalar.Parsed, text: string): string {
  const comment = /[ \t]*#.*/y;
  comment.lastIndex = node.range[1];
  return comment.exec(text)?.[0].trimEnd() ?? '';
}

function emptiness(comment: string, key?: string): string {
  const subject = key === undefined ? 'This list item' : code(key);
  const lost = comment.trim();
  return /^#\S/.test(lost)
    ? `${subject} is empty, because YAML reads ${code(lost)} as a comment. ${quoteIt(lost.replace(/\s+#\s.*/, ''), key)}`
    : `${subject} is empty. Give it a value (\`""\` for empty text), or remove it.`;
}

/** For something inside `{ }` that is not `key: value`. */
export function invalidKey(typed: string): string {
  if (/^[[{*]/.test(typed)) {
    return `${code(typed)} cannot be a key. If it is text, put the whole value in quotes. A value is written \`\${vars.name}\`.`;
  }
  return (
    findTypo(typed) ??
    `Inside \`{ }\`, YAML reads ${code(typed)} as a key with no value. Put quotes around text that has a comma or braces.`
  );
}

export function unknownAlias(name: string): string {
  return `YAML reads ${code(`*${name}`)} as an alias, but no ${code(`&${name}`)} is complete before it. If it is text, put it in quotes.`;
}

export function unusedAnchor(name: string, rest: string): string {
  return `YAML reads ${code(`&${name}`)} as an anchor, and nothing refers to it. Remove it, or if it is text: ${code(yamlString(`&${name} ${rest}`))}.`;
}

/** Finds characters that only look like YAML syntax, as word processors and input methods leave them. */
export function findTypo(line: string): string | undefined {
  const spacing = findSpacingTypo(line);
  if (spacing) return spacing;
  const fullWidth = /^[ -]*(\w+) ?：/.exec(line)?.[1];
  if (fullWidth) {
    return `The colon after ${code(fullWidth)} is a full-width \`：\`. Write ${code(`${fullWidth}: `)} with an ordinary colon and a space.`;
  }
  const dash = /^ *([–—−•]) /.exec(line)?.[1];
  if (dash) return `A list item starts with an ordinary \`-\`, not ${code(dash)}.`;
  const tightDash = /^ *-([A-Za-z]\w*):\s/.exec(line)?.[1];
  if (tightDash) return `Put a space after the dash: ${code(`- ${tightDash}:`)}.`;
  const [, key, value] = /^[ -]*([A-Za-z]\w*):(?!\/\/)(\S.*)/.exec(line) ?? [];
  if (key && !/:\s*$/.test(line)) return `Put a space after the colon: ${code(`${key}: ${value}`)}.`;
  return undefined;
}

export const TABS = 'This line is indented with a tab. YAML needs spaces.';

/** It quotes nothing of the line, so it suits one that may hold a secret. */
export function findSpacingTypo(line: string): string | undefined {
  if (/^[ -]*\t/.test(line)) return TABS;
  const oddSpace = /^[ -]*(?:\w+:)?([\u00a0\u2000-\u200b\u202f\u3000\ufeff])/.exec(line)?.[1];
  const point = oddSpace?.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
  return (
    point &&
    `This line has a special space (U+${point}), which YAML reads as text. Type ordinary spaces in its place.`
  );
}
