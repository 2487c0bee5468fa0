// npm test: sets the project up and runs both suites. `npm test -- PATH…` runs only those tests.
import { readdirSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { node, ROOT } from './lib/commands.js';
import { installPrograms } from './lib/programs.js';
import { setUp } from './lib/setup.js';

const VITEST = { ending: '.test.ts', command: ['node_modules/vitest/vitest.mjs', 'run'] };
const PLAYWRIGHT = {
  ending: '.spec.ts',
  command: ['node_modules/@playwright/test/cli.js', 'test', '--config', 'test/report'],
};

const args = process.argv.slice(2);
const files = readdirSync(join(ROOT, 'test'), { recursive: true }).map((path) => slashed(`test/${path}`));

function slashed(path) {
  return posix.normalize(path.replaceAll(sep, '/'));
}

function isAskedFor({ ending }) {
  const own = files.filter((file) => file.endsWith(ending));
  return args.length === 0 || args.some((arg) => own.some((file) => file.includes(slashed(arg))));
}

await setUp();
// Here, because test files run side by side and the package manager does not.
if (args.length === 0) installPrograms();
// Arguments that name no file are Vitest's to take or refuse, so a typo never passes as an empty run.
const asked = [VITEST, PLAYWRIGHT].filter(isAskedFor);
const codes = (asked.length > 0 ? asked : [VITEST]).map(({ command }) => node(...command, ...args));
process.exit(codes.some((code) => code !== 0) ? 1 : 0);
