// A small Streamlit app. Needs Python 3.10 or later.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fromPyPi } from '../harness/install.js';
import { launch } from '../harness/servers.js';

const packages = fromPyPi('streamlit', { streamlit: '1.69.0' });

export const { install } = packages;

const APP = fileURLToPath(new URL('app.py', import.meta.url));
const FIRST_CLAIM = { description: 'Team lunch', category: 'Meals', amount: 60, receipt: null, paid: true };
const FLAGS = [
  // With no address, Streamlit listens on all of them and asks a service for its public one.
  '--server.address=127.0.0.1',
  '--server.headless=true',
  '--server.fileWatcherType=none',
  '--browser.gatherUsageStats=false',
];

export async function start(cwd) {
  const store = join(cwd, 'claims.jsonl');
  const reset = (more = []) =>
    writeFileSync(store, [FIRST_CLAIM, ...more].map((claim) => `${JSON.stringify(claim)}\n`).join(''));
  reset();
  const marker = join(cwd, 'lose-writes');
  const command = (port) => [
    packages.python,
    '-m',
    'streamlit',
    'run',
    APP,
    `--server.port=${port}`,
    ...FLAGS,
  ];
  const lines = () => readFileSync(store, 'utf8').trim().split('\n');
  return {
    ...(await launch(command, { cwd, ready: '/_stcore/health' })),
    reset,
    loseWrites: (isOn) => (isOn ? writeFileSync(marker, '') : rmSync(marker, { force: true })),
    stored: () => lines().map((line) => JSON.parse(line)),
  };
}
