// Compiles src/ to dist/, bundles the code that runs in browsers, and regenerates schemas/ and docs/reference.md.
import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

rmSync('dist', { recursive: true, force: true });
const compiled = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
if (compiled.status !== 0) process.exit(1);
for (const dir of ['demo/public', 'cli/starter']) cpSync(`src/${dir}`, `dist/${dir}`, { recursive: true });
chmodSync('dist/cli/main.js', 0o755);

// What runs inside pages ships as one script, which is put into every frame. `taskrun record` has a larger one.
buildSync({
  entryPoints: { injected: 'src/injected/main.ts', recorder: 'src/injected/record/main.ts' },
  outdir: 'dist',
  bundle: true,
  minify: true,
});

// The report's viewer ships as one script and one style sheet, which each index.html takes in.
rmSync('dist/report/viewer', { recursive: true });
buildSync({
  entryPoints: ['src/report/viewer/main.tsx', 'src/report/viewer/style.css'],
  outdir: 'dist/report/viewer',
  bundle: true,
  minify: true,
});

await import('./build-schemas.js');
await import('./build-validators.js');
await import('./build-reference.js');
await import('./build-bundles.js');
