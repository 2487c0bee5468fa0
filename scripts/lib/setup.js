// Runs before anything is installed, so it may use only what Node has.
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getBrowser } from './browser.js';
import { fail, node, ROOT, run } from './commands.js';

const INSTALLED = join(ROOT, 'node_modules/.package-lock.json');
const BUILT = join(ROOT, 'dist/.built');

/** Installs, builds and gets a browser, leaving out whatever is already done. */
export async function setUp() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    fail(
      `taskrun needs Node 20.19 or later, and this is ${process.version}. Get it from https://nodejs.org.`,
    );
  }
  if (isStale(INSTALLED, ['package-lock.json'])) install();
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true }).map((path) => join('src', path));
  if (isStale(BUILT, ['src', ...sources, 'scripts/build.js', 'tsconfig.json', 'package-lock.json'])) build();
  await getBrowser();
}

function isStale(product, sources) {
  if (!existsSync(product)) return true;
  const made = statSync(product).mtimeMs;
  return sources.some((source) => statSync(join(ROOT, source)).mtimeMs > made);
}

function install() {
  console.log('Installing packages…');
  // Through a shell, because npm is a batch file on Windows. The build has its own step.
  const code = run('npm ci --include=dev --ignore-scripts --no-audit --no-fund', [], { shell: true });
  if (code !== 0) fail('The packages could not be installed.');
}

function build() {
  console.log('Building…');
  if (node('scripts/build.js') !== 0) fail('The build failed.');
  writeFileSync(BUILT, '');
}
