import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, vi } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { MAIN } from '../support/command.js';
import { project } from '../support/project.js';

/** Starts `taskrun debug task.yaml` with a pipe for its input. */
export function debugging(files: Record<string, string>, args: string[] = [], env = {}) {
  const cwd = project(files);
  const inherited = Object.entries(process.env).filter(([name]) => !/^(OPENAI_|TASKRUN_MODEL)/.test(name));
  const child = spawn(process.execPath, [MAIN, 'debug', 'task.yaml', '--headless', ...args], {
    cwd,
    env: { ...Object.fromEntries(inherited), ...env },
  });
  let [output, read] = ['', 0];
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (chunk) => (output += chunk));
  const ended = once(child, 'close').then(([code]) => ({ code, output }));
  afterFile(() => child.kill() && ended);

  /** Waits for these words, and gives what was printed since the last wait. */
  const said = async (words: string) => {
    await vi.waitFor(() => expect(output.slice(read)).toContain(words), { timeout: 40_000, interval: 20 });
    const from = read;
    read = output.indexOf(words, read) + words.length;
    return output.slice(from, read);
  };
  /** Saves by renaming, as many editors do. */
  const save = (text: string, name = 'task.yaml') => {
    writeFileSync(join(cwd, 'swap'), text);
    renameSync(join(cwd, 'swap'), join(cwd, name));
  };
  return {
    cwd,
    ended,
    said,
    save,
    edit: (from: string, to: string, name = 'task.yaml') =>
      save(
        readFileSync(join(cwd, name), 'utf8').replace(from, () => to),
        name,
      ),
    type: (line: string) => child.stdin.write(`${line}\n`),
    end() {
      child.stdin.end();
      return ended;
    },
  };
}
