// Checks that each part of src/ imports only the parts that it may, and that no files import each other in a
// circle, even for types. Biome's rules go by an import's text, and cannot tell `../x.js` from a way out.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { fail, ROOT } from './lib/commands.js';

const BASE = ['core', 'injected', 'browser', 'model', 'lock'];
const STEPS = [...BASE, 'locate', 'checks', 'steps'];
const VERB_PARTS = ['controls', 'extract', 'streaming', 'popups', 'planner', 'http'];
const ENGINE = [...STEPS, ...VERB_PARTS, 'verbs', 'spec'];
const LIBRARY = [...ENGINE, 'machine', 'report', 'run'];

const MAY_IMPORT = {
  core: [],
  injected: ['core'],
  browser: ['core', 'injected'],
  model: ['core'],
  lock: ['core'],
  locate: BASE,
  checks: [...BASE, 'locate'],
  steps: [...BASE, 'locate', 'checks'],
  controls: STEPS,
  extract: [...STEPS, 'controls'],
  streaming: STEPS,
  popups: [...STEPS, 'controls'],
  planner: STEPS,
  http: [...STEPS, 'controls'],
  verbs: [...STEPS, ...VERB_PARTS],
  spec: ['core', 'checks', 'steps', 'verbs'],
  machine: ENGINE,
  report: ['core'],
  run: [...ENGINE, 'machine', 'report'],
  demo: ['core'],
  audit: LIBRARY,
  recheck: [...LIBRARY, 'audit'],
  playwright: LIBRARY,
  index: LIBRARY,
  record: LIBRARY,
  debug: [...LIBRARY, 'record'],
  service: LIBRARY,
  cli: [...LIBRARY, 'index', 'audit', 'recheck', 'demo', 'record', 'debug', 'service'],
};

const RELATIVE_IMPORT = /\b(?:from|import)\s*\(?\s*['"`](\.[^'"`]*)/g;

const src = process.argv[2] ?? join(ROOT, 'src');

/** The folder under src/ that a path is in. A file directly in src/ is a part by itself. */
function partOf(path) {
  return relative(src, path)
    .split(sep)[0]
    .replace(/\.[jt]sx?$/, '');
}

const shown = (file) => relative(process.cwd(), file);
const withoutEnding = (path) => path.replace(/\.c?[jt]sx?$/, '');

function importsOf(file) {
  const text = readFileSync(file, 'utf8');
  return [...text.matchAll(RELATIVE_IMPORT)].map(({ 1: path, index }) => ({
    path: join(dirname(file), path),
    line: text.slice(0, index).split('\n').length,
  }));
}

function breachesIn(file, imports) {
  const part = partOf(file);
  const allowed = MAY_IMPORT[part];
  if (!allowed) return [`${shown(file)}: ${part} has no rule. Add one to scripts/check-imports.js.`];
  return imports.flatMap(({ path, line }) => {
    const imported = partOf(path);
    if (imported === part || allowed.includes(imported)) return [];
    return `${shown(file)}:${line}: ${part} may not import ${imported}. It may import: ${allowed.join(', ') || 'nothing'}.`;
  });
}

/** Walks depth first. An import that leads back into the path so far closes a circle. */
function circlesIn(graph) {
  const byName = new Map([...graph.keys()].map((file) => [withoutEnding(file), file]));
  const [seen, circles] = [new Set(), []];
  const walk = (file, path) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file]);
    if (seen.has(file)) return;
    seen.add(file);
    for (const next of new Set(graph.get(file).map((each) => byName.get(withoutEnding(each.path)))))
      if (next) walk(next, [...path, file]);
  };
  for (const file of graph.keys()) walk(file, []);
  return circles.map(
    (circle) => `These files import each other in a circle: ${circle.map(shown).join(' → ')}`,
  );
}

const files = readdirSync(src, { recursive: true }).filter((path) => /\.c?tsx?$/.test(path));
const graph = new Map(files.map((path) => [join(src, path), importsOf(join(src, path))]));
const breaches = [...[...graph].flatMap(([file, imports]) => breachesIn(file, imports)), ...circlesIn(graph)];
if (breaches.length > 0) fail(breaches.join('\n'));
console.log(`The imports of ${files.length} files follow the rules.`);
