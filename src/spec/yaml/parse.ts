import { Composer, type CST, type Document, isScalar, Lexer, type ParsedNode, Parser } from 'yaml';
import { UsageError } from '../../core/errors.js';
import { parseSimple } from './simple.js';
import { explainSyntax } from './syntax-errors.js';
import { SourceText, type Tree, TreeBuilder } from './tree.js';

const MAX_DEPTH = 100;
const MAX_ITEMS = 10_000;

/**
 * Undefined for a file with nothing in it. Throws a UsageError when the text is not YAML.
 * `bareKeys` may stand with no value.
 */
export function parseYaml(file: string, text: string, bareKeys: readonly string[]): Tree | undefined {
  const source = new SourceText(file, text);
  const contents = parseSimple(text) ?? parseAny(source);
  return contents && new TreeBuilder(source, bareKeys).build(contents);
}

export function parseAny(source: SourceText): ParsedNode | undefined {
  const composer = new Composer({
    schema: 'core',
    resolveKnownTags: false,
    // The tree finds duplicates, by the keys as typed and in linear time.
    uniqueKeys: false,
  });
  const [document, second] = [...composer.compose(tokensOf(source))].filter(hasContent);
  if (!document) return undefined;
  if (document.errors.length) throw new UsageError(explainSyntax(document.errors, source));
  if (second) {
    source.refuse(
      second.range[0],
      'A second YAML document starts here. Remove this line, or move the rest to its own file.',
    );
  }
  return document.contents ?? undefined;
}

/** Parses piece by piece, so that a file past a limit is refused as soon as that shows. */
function* tokensOf(source: SourceText): Generator<CST.Token> {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(source.text)) {
    yield* parser.next(lexeme);
    const open = parser.stack.at(-1);
    if (parser.stack.length > MAX_DEPTH)
      source.refuse(parser.offset, `This is nested more than ${MAX_DEPTH} levels deep.`);
    if (open && 'items' in open && open.items.length > MAX_ITEMS) {
      source.refuse(open.offset, `This has more than the limit of ${MAX_ITEMS} items. Split it.`);
    }
  }
  yield* parser.end();
}

function hasContent({ contents, errors }: Document.Parsed): boolean {
  return errors.length > 0 || !(contents === null || (isScalar(contents) && contents.source === ''));
}
