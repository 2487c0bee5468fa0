// Installs the applications' packages under .cache/, each once.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { lock } from 'proper-lockfile';

const CACHE = fileURLToPath(new URL('../../../.cache/apps', import.meta.url));
const WINDOWS = process.platform === 'win32';
const LONGEST_MS = 600_000;

const run = (program, args, options) =>
  promisify(execFile)(program, args, { timeout: LONGEST_MS, ...options });

/** These versions of PyPI packages, in a virtual environment of their own. */
export function fromPyPi(name, versions) {
  const folder = folderFor(name, versions);
  const python = join(folder, WINDOWS ? 'Scripts/python.exe' : 'bin/python');
  const wanted = Object.entries(versions).map((entry) => entry.join('=='));
  const fill = async () => {
    await run(WINDOWS ? 'python' : 'python3', ['-m', 'venv', folder]);
    await run(python, ['-m', 'pip', 'install', '--quiet', '--disable-pip-version-check', ...wanted]);
  };
  return { python, install: () => installOnce(name, folder, python, fill) };
}

/** These versions of npm packages, in the `node_modules` of a folder of their own. */
export function fromNpm(name, versions) {
  const folder = folderFor(name, versions);
  const fill = async () => {
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: versions }));
    const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier'];
    await run('npm', ['install', ...flags], { cwd: folder, shell: WINDOWS });
  };
  return { folder, install: () => installOnce(name, folder, join(folder, 'node_modules'), fill) };
}

/** A program from conda-forge, where micromamba is installed. */
export function fromCondaForge(name) {
  const folder = folderFor(name, 'conda-forge');
  const program = join(folder, 'env/bin', name);
  const fill = () =>
    run('micromamba', ['create', '-y', '-q', '-p', join(folder, 'env'), '-c', 'conda-forge', name]);
  return { program, install: () => installOnce(name, folder, program, fill) };
}

/** A change to any version gives a new folder. */
function folderFor(name, versions) {
  const hash = createHash('sha256').update(JSON.stringify(versions)).digest('hex');
  return join(CACHE, `${name}-${hash.slice(0, 8)}`);
}

/** Gives the reason when this machine cannot install it. */
async function installOnce(name, folder, product, fill) {
  // The marker is written last, so half an install is done again. It holds the folder's real path, since
  // a virtual environment does not survive a move, though checkouts may share one through a link.
  const marker = join(folder, 'installed');
  const isWhole = () =>
    existsSync(product) && existsSync(marker) && readFileSync(marker, 'utf8') === realpathSync(folder);
  if (isWhole()) return undefined;

  mkdirSync(CACHE, { recursive: true });
  const retries = { retries: LONGEST_MS / 1000, factor: 1, minTimeout: 1000 };
  const release = await lock(folder, { realpath: false, retries, stale: 60_000 });
  try {
    if (isWhole()) return undefined;
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    await fill();
    writeFileSync(marker, realpathSync(folder));
    return undefined;
  } catch (error) {
    return `${name} could not be installed: ${error.message}${error.stdout ?? ''}`;
  } finally {
    await release();
  }
}
