/** Stands in for `import`, which throws in cached code. */
const IMPORT = '__import';
/** Only imports of packages. Other ones may be in the text of a script that is meant for a page. */
const PACKAGE_IMPORT = /(?<![\w.$])import(?=\("(?:node:)?[\w@][\w./-]*"\))/g;
/** Matches `\\` too, so that its second backslash is not taken for the start of an escape. */
const NOT_ASCII = /\\\\|\\?([\u0080-\uffff])/g;

/**
 * A CommonJS file as a function, in ASCII, which Node reads several times faster than UTF-8 and holds in half the memory.
 * An escape means what its character does, except in a `String.raw` that is not used as a pattern.
 */
export function scriptText(source: string): string {
  const body = source
    .replace(PACKAGE_IMPORT, IMPORT)
    .replace(NOT_ASCII, (match, char?: string) =>
      char ? `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}` : match,
    );
  return `(function (exports, require, module, __filename, __dirname, ${IMPORT}) {${body}\n})`;
}
