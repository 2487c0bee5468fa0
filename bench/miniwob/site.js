// Serves MiniWoB++ tasks with a seed, and records each episode's reward where no model can see it.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { homedir } from 'node:os';
import { extname, join, normalize } from 'node:path';

const TYPES = { '.html': 'text/html; charset=utf-8', '.css': 'text/css', '.js': 'text/javascript' };

function install() {
  const folder = join(homedir(), '.cache', 'taskrun-miniwob');
  if (!existsSync(folder)) {
    const args = ['-m', 'pip', 'install', '--quiet', '--no-deps', '--target', folder, 'miniwob'];
    if (spawnSync('python3', args, { stdio: 'inherit' }).status !== 0) process.exit(1);
  }
  return join(folder, 'miniwob', 'html');
}

// The page stays as the last action left it. MiniWoB would cover it with the next episode's START.
const HARNESS = `<style>#reward-display, #sync-task-cover, #click-canvas { display: none !important }</style>
<script>addEventListener('load', () => {
  Math.seedrandom(new URLSearchParams(location.search).get('seed'));
  core.EPISODE_MAX_TIME = 3600000;
  core.startEpisodeReal();
  core.clearTimer();
  core.startEpisode = () => navigator.sendBeacon('/reward?' + new URLSearchParams({ of: location.pathname + location.search, reward: WOB_RAW_REWARD_GLOBAL }));
})</script>`;

export async function serveTasks() {
  const root = install();
  const rewards = new Map();
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://site');
    const file = join(root, normalize(pathname));
    if (pathname === '/reward' && !rewards.has(searchParams.get('of')))
      rewards.set(searchParams.get('of'), Number(searchParams.get('reward')));
    if (!extname(file) || !existsSync(file)) return response.writeHead(204).end();
    response.setHeader('content-type', TYPES[extname(file)] ?? 'application/octet-stream');
    const body = readFileSync(file);
    response.end(extname(file) === '.html' ? String(body).replace('</head>', `${HARNESS}</head>`) : body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    rewards,
    close: () => server.close().closeAllConnections(),
  };
}
