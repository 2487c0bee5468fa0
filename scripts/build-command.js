// Bundles the command, because Node takes longer to find and link hundreds of modules than to run them.
// The library stays as the compiler wrote it.
import { readFileSync } from 'node:fs';
import { buildSync } from 'esbuild';

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

buildSync({
  entryPoints: { 'cli/main': 'dist/cli/main.js' },
  outdir: 'dist',
  chunkNames: 'command/[name]-[hash]',
  allowOverwrite: true,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  external: Object.keys(dependencies).filter((name) => name !== 'yaml'),
  // Its build for Node is 70 files, and reads the environment at every token.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
});
