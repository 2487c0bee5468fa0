// Bundles the command as one CommonJS file, which is what V8's code cache can hold. See src/cli/main.ts.
// The library becomes a few ES modules, because Node takes 0.3 s to load the compiler's hundreds.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

/** Small libraries that most runs load. The others stay in node_modules, and are loaded when needed. */
const BUNDLED = [
  'chalk',
  'commander',
  'csv-stringify',
  'entities',
  'fast-xml-builder',
  'get-east-asian-width',
  'leven',
  'tinyglobby',
  'yaml',
];

const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const packages = Object.keys({ ...dependencies, ...peerDependencies });
// Its build for Node is 70 files, and reads the environment at every token.
const alias = { yaml: './node_modules/yaml/browser/index.js' };

const { metafile } = buildSync({
  entryPoints: ['dist/cli/start.js'],
  outfile: 'dist/command/taskrun.cjs',
  bundle: true,
  format: 'cjs',
  platform: 'node',
  external: packages.filter((name) => !BUNDLED.includes(name)),
  alias,
  define: { 'import.meta.url': '__fileUrl' },
  banner: { js: `'use strict'; const __fileUrl = require('node:url').pathToFileURL(__filename).href;` },
  // The whole file is read at every start. Names are kept, for stack traces.
  minifyWhitespace: true,
  metafile: true,
});

buildSync({
  entryPoints: ['dist/cli/main.js'],
  outfile: 'dist/cli/main.js',
  allowOverwrite: true,
  bundle: true,
  format: 'esm',
  platform: 'node',
});

buildSync({
  entryPoints: ['dist/index.js', 'dist/playwright/run.js', 'dist/playwright/list.js'],
  outdir: 'dist',
  allowOverwrite: true,
  bundle: true,
  splitting: true,
  chunkNames: 'library/[name]-[hash]',
  format: 'esm',
  platform: 'node',
  external: packages.filter((name) => !(name in alias)),
  alias,
});

function licenceOf(folder) {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8').trim() : ''}\n`;
}

const folders = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
);
writeFileSync('dist/command/LICENSES.txt', [...new Set(folders)].sort().map(licenceOf).join('\n---\n\n'));
