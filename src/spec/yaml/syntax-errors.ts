import type { ErrorCode, YAMLError } from 'yaml';
import type { Problem } from '../../core/source.js';
import { code } from '../wording.js';
import { findTypo, quoteIt, TABS } from './common-mistakes.js';
import type { SourceText } from './tree.js';

/** Only the start of a very long line is searched for a cause. */
const SEARCHED = 1000;
const INDENTATION =
  'This line does not line up with those around it. Keys of one mapping start in the same column, ' +
  'as do the dashes of one list, and each key ends in a colon and a space.';

const MESSAGES: Partial<Record<ErrorCode, string>> = {
  TAB_AS_INDENT: TABS,
  BAD_DQ_ESCAPE: 'In double quotes, YAML reads a backslash as an escape. Use single quotes.',
  BAD_DIRECTIVE: 'YAML reads a line that starts with `%` as a directive. Remove it, or put it in quotes.',
};

/**
 * One typo causes more errors on the lines that follow. So after the first error, only those
 * whose line shows a cause of its own are reported.
 */
export function explainSyntax(errors: YAMLError[], source: SourceText): Problem[] {
  const problems = new Map<number, Problem>();
  for (const error of errors.toSorted((a, b) => a.pos[0] - b.pos[0])) {
    const at = source.at(error.pos[0]);
    if (problems.has(at.line)) continue;
    const message = MESSAGES[error.code] ?? causeIn(at.source);
    if (message) problems.set(at.line, { at, message });
    else if (problems.size === 0) problems.set(at.line, unexplained(error, source));
  }
  return [...problems.values()];
}

/** The parser often reports a typo on the wrong line. */
function unexplained(error: YAMLError, source: SourceText): Problem {
  const at = source.at(error.pos[0]);
  const above = source.lines.slice(0, at.line).findIndex((line) => isLeftOpen(line, error));
  const below = error.code === 'BLOCK_AS_IMPLICIT_KEY' ? nextLine(source, at.line) : -1;
  const index = [above, below].find((each) => each >= 0);
  if (index === undefined) return { at, message: INDENTATION };
  const line = source.lines[index] ?? '';
  return { at: source.place(index + 1, line.search(/\S/) + 1), message: causeIn(line) ?? INDENTATION };
}

function isLeftOpen(line: string, error: YAMLError): boolean {
  const { value } = split(line);
  return /^["']/.test(value) ? isOpenQuote(value) : /^Flow/.test(error.message) && isOpenBracket(value);
}

function nextLine(source: SourceText, after: number): number {
  return source.lines.findIndex((line, index) => index >= after && /^\s*[^\s#]/.test(line));
}

function split(line: string): { key?: string; value: string } {
  const [, key, value = ''] = /^\s*(?:- +)*(?:([\p{L}\d_-]+): +)?(.*)/u.exec(line.slice(0, SEARCHED)) ?? [];
  return { key, value: value.replace(/\s#\s.*/, '').trimEnd() };
}

function causeIn(line: string): string | undefined {
  if (/^(<{7}|={7}|>{7})/.test(line)) return 'This is a merge conflict marker. Resolve the conflict.';
  if (line.startsWith('```')) return 'This is a Markdown code fence. Remove it.';
  const typo = findTypo(line);
  if (typo) return typo;

  const { key, value } = split(line);
  if (/^["']/.test(value)) return quotingCause(value, key);
  if (/^[[{]/.test(value)) return bracketCause(value, key);
  if (/^(?:[@`%,*&!\]}]|[|>](?![-+\d]*$)|[-?](?: |$))/.test(value) && !/^[*&][\w-]+$/.test(value)) {
    return `YAML gives a leading ${code(value.charAt(0))} a meaning of its own. ${quoteIt(value, key)}`;
  }
  if (key && /:(\s|$)/.test(value)) {
    return `YAML reads the colon in ${code(value)} as the end of another key. ${quoteIt(value.replace(/^[“‘](.*)[”’]$/, '$1'), key)}`;
  }
  return undefined;
}

const QUOTED = /"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'/;

function isOpenQuote(value: string): boolean {
  return value.search(QUOTED) !== 0;
}

function quotingCause(value: string, key?: string): string | undefined {
  const mark = value.charAt(0);
  if (isOpenQuote(value)) return `This quote is not closed. End the text with a straight ${code(mark)}.`;
  if (/^\s*($|:|#|,)/.test(value.replace(QUOTED, ''))) return undefined;
  const meant = value.endsWith(mark) ? value.slice(1, -1) : value;
  return `YAML ends the text at its second ${code(mark)}. ${quoteIt(meant, key)}`;
}

function withoutQuoted(value: string): string {
  return value.replace(new RegExp(`(?<=[[{,:] *)(?:${QUOTED.source})`, 'g'), '""');
}

function isOpenBracket(value: string): boolean {
  const bare = withoutQuoted(value);
  return (
    /^[[{]/.test(bare) && (bare.split(/[[{]/).length > bare.split(/[\]}]/).length || /[ [{]#/.test(bare))
  );
}

function bracketCause(value: string, key?: string): string | undefined {
  const bare = withoutQuoted(value);
  if (/^\[[^\]]*\]\s*[^\s,\]}]/.test(bare) && !bare.includes('${') && !/^\[[^\]]*[[{]/.test(bare)) {
    return `YAML reads a leading \`[\` as the start of a list. ${quoteIt(value, key)}`;
  }
  for (const [, piece = ''] of bare.matchAll(
    /(?:[[{,]|: )\s*((?:\$\{[^{}]*\}|(?<=[^\s[,])\[[^\]]*\]|:(?! )|[^,:[\]{}])+)/g,
  )) {
    const special = /\$\{|\[|(?<!\S)#|^[@`%]/.exec(piece)?.[0];
    if (special)
      return `Inside \`{ }\` or \`[ ]\`, text with ${code(special)} needs quotes. ${quoteIt(piece.trim())}`;
  }
  if (isOpenBracket(value))
    return `This ${code(value.charAt(0))} is not closed. Close it, or put the value in quotes.`;
  if (/: [^,[{]*: /.test(bare) || bare.includes('，')) {
    return 'Inside `{ }`, put an ordinary comma between entries, and quotes around text that has a colon.';
  }
  return /[\]}],?$/.test(bare)
    ? undefined
    : `YAML reads a leading ${code(value.charAt(0))} as structure. ${quoteIt(value, key)}`;
}
