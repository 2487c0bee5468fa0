import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TaskResult } from '../../src/core/results.js';
import { afterFile } from './cleanup.js';
import { project } from './project.js';

export const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

const OUTSIDE_SETTINGS = /^(OPENAI_|TASKRUN_(?!BROWSER_PATH)|GITHUB_|CI$|FORCE_COLOR$)/;

interface Options {
  /** An empty temporary folder by default. */
  cwd?: string;
  env?: Record<string, string | undefined>;
}

/** Runs the built command to its end. `dir` is the run folder that it made, and `results` its lines. */
export function taskrun(args: string[], options?: Options) {
  return launch(args, options).ended;
}

/** Starts the built command, for a test that signals `child` or watches `output` grow. */
export function launch(args: string[], { cwd = project(), env }: Options = {}) {
  const runs = resolve(cwd, args.includes('--out') ? args[args.indexOf('--out') + 1] : 'reports', 'runs');
  const earlier = foldersIn(runs);
  const inherited = Object.entries(process.env).filter(([name]) => !OUTSIDE_SETTINGS.test(name));
  const child = spawn(process.execPath, [MAIN, ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), NO_COLOR: '1', ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });

  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (chunk) => {
      output[name] += chunk;
    });
  }
  const ended = once(child, 'close').then(([code]) => {
    const id = foldersIn(runs).find((name) => !earlier.includes(name));
    const dir = id && join(runs, id);
    return { code: code as number | null, ...output, dir, results: dir ? resultsIn(dir) : [] };
  });
  afterFile(() => child.kill() && ended);
  return { child, output, ended };
}

function foldersIn(dir: string) {
  return existsSync(dir) ? readdirSync(dir) : [];
}

function resultsIn(dir: string): TaskResult[] {
  const file = join(dir, 'results.jsonl');
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}
