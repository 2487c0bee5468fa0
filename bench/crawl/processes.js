import { execFileSync } from 'node:child_process';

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
