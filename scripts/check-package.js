// npm run check:package: installs the packed file in an empty folder, and uses each thing that it ships.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fail, ROOT } from './lib/commands.js';

const NPM = process.env.npm_execpath ?? fail('Run this as `npm run check:package`.');

const CONSUMER = `
import { createRequire } from 'node:module';
import { type TaskResult, validate } from 'taskrun';

// @ts-expect-error: if this compiles, the types have become \`any\`.
export const status: TaskResult['status'] = 'green';

const require = createRequire(import.meta.url);
for (const entry of ['playwright', 'schemas/task.schema.json', 'schemas/config.schema.json']) require(\`taskrun/\${entry}\`);
await validate({ files: ['specs'] });
`;

const folder = mkdtempSync(join(tmpdir(), 'taskrun 安装 '));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));

function step(name, args, cwd = folder) {
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, timeout: 300_000 });
  if (status !== 0) fail(`✗ ${name}\n${stdout}${stderr}`);
  console.log(`✓ ${name} (${Math.round((performance.now() - started) / 1000)}s)`);
}

const taskrun = (...args) =>
  step(`taskrun ${args.join(' ')}`, [NPM, 'exec', '--no', '--', 'taskrun', ...args]);

step('npm pack', [NPM, 'pack', '--pack-destination', folder], ROOT);
const [packed] = readdirSync(folder);

// Our lock file gives the versions that npm has cached. npm drops from it all that taskrun does not depend on.
copyFileSync(join(ROOT, 'package-lock.json'), join(folder, 'package-lock.json'));
writeFileSync(join(folder, 'package.json'), '{}');
step('npm install', [NPM, 'install', '--prefer-offline', '--ignore-scripts', '--no-audit', `./${packed}`]);

taskrun('init');
taskrun('specs');
taskrun('demo');

writeFileSync(join(folder, 'consumer.mts'), CONSUMER);
const types = ['--typeRoots', join(ROOT, 'node_modules/@types'), '--types', 'node'];
const tsc = join(ROOT, 'node_modules/typescript/bin/tsc');
step('the types', [tsc, '--strict', '--module', 'nodenext', ...types, 'consumer.mts']);
step('the library and the schemas', ['consumer.mjs']);
