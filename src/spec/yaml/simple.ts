// Reads the YAML that most specs keep to, in one pass where the library takes three. It judges nothing: a file with
// a mistake, an anchor, an escape, an empty value or a value of several lines is left to the library.
import { isScalar, Pair, type ParsedNode, Scalar, type ScalarTag, Schema, YAMLMap, YAMLSeq } from 'yaml';

/** Within these, a file cannot reach the limits that `parseYaml` sets. */
const MOST_CHARACTERS = 20_000;
const MOST_LEVELS = 30;
/** YAML allows 1,024. */
const LONGEST_KEY = 1000;

const UNUSUAL = /[^\P{Cc}\n]|\ufeff|^\.\.\./mu;
const plainScalar = (ends: string) =>
  new RegExp(
    String.raw`(?:[^\s\-?:,[\]{}#&*!|>'"%@\x60]|-\d)(?: *(?:[^\s:#${ends}]|:(?=[^\s${ends}]))|#)*`,
    'y',
  );
const PLAIN = { block: plainScalar(''), flow: plainScalar(String.raw`,[\]{}`) };
const QUOTED = /"[^"\\\n]*"|'[^'\n]*'/y;
const DASH = /- +/y;
const COLON = /:(?: +|(?=\n))/y;
const COMMA = /, */y;
const SPACES = / */y;
/** Up to the next line that holds more than a comment. */
const LINE_END = /(?: *(?<![^ \n])#[^\n]*| *)(?:(?:\n *(?:#[^\n]*)?)+|$)/y;

const TYPES = new Schema({ schema: 'core' }).tags.filter((tag): tag is ScalarTag => tag.test !== undefined);

class NotSimple extends Error {}

function giveUp(): never {
  throw new NotSimple();
}

/** The nodes that the library would give, or undefined. */
export function parseSimple(text: string): ParsedNode | undefined {
  if (text.length > MOST_CHARACTERS || UNUSUAL.test(text)) return undefined;
  try {
    return new SimpleParser(text).document();
  } catch (error) {
    if (error instanceof NotSimple) return undefined;
    throw error;
  }
}

class SimpleParser {
  private at = 0;

  constructor(private readonly text: string) {}

  document(): ParsedNode {
    if (!this.skip(LINE_END)) this.skip(SPACES);
    const root = this.block(0);
    return this.column < 0 && !isScalar(root) ? root : giveUp();
  }

  /** -1 at the end of the text. */
  private get column(): number {
    return this.at === this.text.length ? -1 : this.at - this.text.lastIndexOf('\n', this.at) - 1;
  }

  private sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  private skip(pattern: RegExp): boolean {
    const isThere = this.sees(pattern);
    if (isThere) this.at = pattern.lastIndex;
    return isThere;
  }

  /** Ends at the start of what follows it. */
  private block(level: number): ParsedNode {
    const { at: start, column } = this;
    if (level > MOST_LEVELS) giveUp();
    if (this.sees(DASH)) {
      const list = new YAMLSeq();
      while (this.column === column && this.skip(DASH)) list.items.push(this.block(level + 1));
      return this.placed(list, start);
    }
    const first = this.inline('block', level);
    if (!this.sees(COLON)) return this.endLine(first);
    const map = new YAMLMap();
    for (let key = first; ; key = this.inline('block', level)) {
      map.items.push(new Pair(this.asKey(key), this.valueAfterKey(column, level + 1)));
      if (this.column !== column) return this.placed(map, start);
    }
  }

  private valueAfterKey(column: number, level: number): ParsedNode {
    if (!this.skip(LINE_END)) return this.endLine(this.inline('block', level));
    const isBelow = this.column > column || (this.column === column && this.sees(DASH));
    return isBelow ? this.block(level) : giveUp();
  }

  private endLine(node: ParsedNode): ParsedNode {
    return this.skip(LINE_END) ? node : giveUp();
  }

  private asKey(node: ParsedNode): ParsedNode {
    return isScalar(node) && node.source.length < LONGEST_KEY && this.skip(COLON) ? node : giveUp();
  }

  private inline(context: keyof typeof PLAIN, level: number): ParsedNode {
    const { at: start, text } = this;
    const opening = text[start];
    if (level > MOST_LEVELS) giveUp();
    if (opening !== '[' && opening !== '{') return this.scalar(context);
    const [collection, closing] = opening === '[' ? [new YAMLSeq(), ']'] : [new YAMLMap(), '}'];
    collection.flow = true;
    this.at++;
    while (this.skip(SPACES) && text[this.at] !== closing) {
      if (collection.items.length > 0 && !this.skip(COMMA)) giveUp();
      const first = this.inline('flow', level + 1);
      if (collection instanceof YAMLSeq) collection.items.push(first);
      else collection.items.push(new Pair(this.asKey(first), this.inline('flow', level + 1)));
    }
    this.at++;
    return this.placed(collection, start);
  }

  private scalar(context: keyof typeof PLAIN): ParsedNode {
    const { at: start, text } = this;
    const isPlain = this.skip(PLAIN[context]);
    if (!isPlain && !this.skip(QUOTED)) giveUp();
    const source = isPlain ? text.slice(start, this.at) : text.slice(start + 1, this.at - 1);
    const type = isPlain ? TYPES.find(({ test }) => test?.test(source)) : undefined;
    const value = type ? type.resolve(source, giveUp, {}) : source;
    const scalar = isScalar(value) ? value : new Scalar(value);
    scalar.source = source;
    scalar.type = isPlain ? 'PLAIN' : text[start] === '"' ? 'QUOTE_DOUBLE' : 'QUOTE_SINGLE';
    return this.placed(scalar, start);
  }

  private placed(node: Scalar | YAMLMap | YAMLSeq, start: number): ParsedNode {
    node.range = [start, this.at, this.at];
    return node as ParsedNode;
  }
}
