import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/** A process and all that it started, each with its resident megabytes. The process itself comes first. */
export function treeOf(pid) {
  const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' });
  const all = table
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  const under = ([id, , rss]) => [
    { pid: id, mb: rss / 1024 },
    ...all.filter(([, parent]) => parent === id).flatMap(under),
  ];
  return all.filter(([id]) => id === pid).flatMap(under);
}

/**
 * Starts to add up the processor time of a process and all that it starts, and returns a function that ends it and
 * gives the seconds. Linux only. A browser's helpers outlive their parent's count, so each is sampled.
 */
export function processorSeconds(root) {
  const ticks = new Map();
  const sample = (pid) => {
    try {
      const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8')
        .replace(/.*\) /s, '')
        .split(' ')
        .slice(11);
      ticks.set(pid, Number(user) + Number(system));
      for (const thread of readdirSync(`/proc/${pid}/task`))
        readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8')
          .split(' ')
          .filter(Boolean)
          .forEach(sample);
    } catch {
      // It has just ended.
    }
  };
  const timer = setInterval(sample, 100, root).unref();
  return () => {
    clearInterval(timer);
    return [...ticks.values()].reduce((sum, each) => sum + each, 0) / 100;
  };
}

export function killTree(root) {
  for (const { pid } of treeOf(root)) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch {
      // It went with its parent.
    }
  }
}
