import { execFileSync, execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { versionIn } from './machine.js';
import { here, PYTHON, VENV } from './paths.js';

// Standard output is for the tables.
const OPTIONS = { cwd: here('.'), stdio: ['ignore', 2, 2] };

/** Installs what these runners need, and gives each package's name and version. */
export function install(runners) {
  const namesFor = (registry) => [...new Set(runners.flatMap(({ needs }) => needs?.[registry] ?? []))];
  return [...installFromNpm(namesFor('npm')), ...namesFor('pip').map(installFromPyPi)];
}

function installFromNpm(names) {
  const { versions } = JSON.parse(readFileSync(here('package.json'), 'utf8'));
  const installed = (name) => existsSync(here(`node_modules/${name}`)) && versionIn(`node_modules/${name}`);
  if (names.some((name) => installed(name) !== versions[name])) {
    // npm removes what it is not asked for, so those of earlier runs are named again.
    const wanted = Object.keys(versions).filter((name) => names.includes(name) || installed(name));
    execSync(`npm install --no-save ${wanted.map((name) => `${name}@${versions[name]}`).join(' ')}`, OPTIONS);
  }
  return names.map((name) => `${name} ${installed(name)}`);
}

/** A machine with no fit Python still measures the rest, and shows this runner as an error. */
function installFromPyPi(name) {
  try {
    if (!existsSync(PYTHON)) execFileSync('python3', ['-m', 'venv', VENV], OPTIONS);
    execFileSync(PYTHON, ['-m', 'pip', 'install', '--quiet', '-r', 'requirements.txt'], OPTIONS);
    const code = `from importlib.metadata import version; print(version("${name}"))`;
    return `${name} ${execFileSync(PYTHON, ['-c', code], { encoding: 'utf8' }).trim()}`;
  } catch (error) {
    console.error(`${name} needs Python 3.11 or later, with venv. ${error.message}`);
    return `${name} not installed`;
  }
}
