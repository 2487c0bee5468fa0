// Checks that each part of src/ imports only the parts that it may. Biome's rule matches the text of an
// import and not the file that it leads to, so it cannot tell `../x.js` in a subfolder from a way out.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { fail, ROOT } from './lib/commands.js';

const BASE = ['core', 'browser', 'model', 'lock'];
const ENGINE = [...BASE, 'locate', 'checks', 'steps', 'spec'];
const LIBRARY = [...ENGINE, 'machine', 'report', 'run'];

const MAY_IMPORT = {
  core: [],
  browser: ['core'],
  model: ['core'],
  lock: ['core'],
  locate: BASE,
  checks: [...BASE, 'locate'],
  steps: [...BASE, 'locate', 'checks'],
  spec: ['core', 'steps', 'checks'],
  machine: ENGINE,
  report: ['core'],
  run: [...ENGINE, 'machine', 'report'],
  demo: ['core'],
  audit: [...ENGINE, 'report'],
  playwright: LIBRARY,
  index: LIBRARY,
  service: LIBRARY,
  cli: [...LIBRARY, 'index', 'audit', 'demo', 'service'],
};

const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*['"`](\.[^'"`]*)/g;

const src = process.argv[2] ?? join(ROOT, 'src');

/** The folder under src/ that a path is in. A file directly in src/ is a part by itself. */
function partOf(path) {
  return relative(src, path)
    .split(sep)[0]
    .replace(/\.[jt]sx?$/, '');
}

function breachesIn(file) {
  const part = partOf(file);
  const shown = relative(process.cwd(), file);
  const allowed = MAY_IMPORT[part];
  if (!allowed) return [`${shown}: ${part} has no rule. Add one to scripts/check-imports.js.`];

  const text = readFileSync(file, 'utf8');
  return [...text.matchAll(RELATIVE_IMPORT)].flatMap(({ 1: path, index }) => {
    const imported = partOf(join(dirname(file), path));
    if (imported === part || allowed.includes(imported)) return [];
    const line = text.slice(0, index).split('\n').length;
    return `${shown}:${line}: ${part} may not import ${imported}. It may import: ${allowed.join(', ') || 'nothing'}.`;
  });
}

const files = readdirSync(src, { recursive: true }).filter((path) => /\.c?tsx?$/.test(path));
const breaches = files.flatMap((path) => breachesIn(join(src, path)));
if (breaches.length > 0) fail(breaches.join('\n'));
console.log(`The imports of ${files.length} files follow the rules.`);
