import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { MANIFEST, PACKAGE_DIR } from '../../src/core/package.js';
import { afterFile } from '../support/cleanup.js';
import { project } from '../support/project.js';

const SPEC = 'url: http://127.0.0.1:1/\nsteps: [{ click: Go }]\naccept: { see: Done }';
const REDIS = 'redis://127.0.0.1:1';

/** Lays taskrun out as a package manager does: with its dependencies, and without its optional peers. */
function installed(files) {
  const cwd = realpathSync(project({ 'specs/a.yaml': SPEC, ...files }));
  const home = join(cwd, 'node_modules/taskrun');
  for (const path of ['package.json', 'dist/cli/main.js', 'dist/command', 'dist/report/viewer'])
    cpSync(join(PACKAGE_DIR, path), join(home, path), { recursive: true });
  for (const name of Object.keys(MANIFEST.dependencies)) {
    const link = join(cwd, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(PACKAGE_DIR, 'node_modules', name), link, 'junction');
  }
  const env = { ...process.env, NODE_PATH: '', TASKRUN_TOKEN: undefined, XDG_CACHE_HOME: join(cwd, 'cache') };
  return {
    cwd,
    start: (...args) => spawn(process.execPath, [join(home, 'dist/cli/main.js'), ...args], { cwd, env }),
  };
}

async function endOf(child) {
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  return { code, stderr };
}

test.each([
  [['mcp', 'specs'], '@modelcontextprotocol/server@2'],
  [['worker', '--queue', REDIS], 'bullmq@6 ioredis@6'],
  [['specs', '--queue', REDIS], 'bullmq@6 ioredis@6'],
])('%j prints the command that installs its packages', async (args, packages) => {
  const { cwd, start } = installed({ 'package.json': '{}' });
  const { code, stderr } = await endOf(start(...args));
  expect(stderr).toContain(`In ${cwd}, run:\n  npm install ${packages}\n`);
  expect(code).toBe(3);
});

test.each([
  ['npm install --global', {}],
  ['pnpm add', { 'package.json': '{}', 'pnpm-lock.yaml': '' }],
])('the command is `%s` where taskrun was installed that way', async (command, files) => {
  const { stderr } = await endOf(installed(files).start('mcp', 'specs'));
  expect(stderr).toContain(`  ${command} @modelcontextprotocol/server@2\n`);
});

test('a package of another major version counts as missing, and one of the right version does not', async () => {
  const { start } = installed({
    'package.json': '{}',
    'node_modules/bullmq/package.json': '{"version":"6.20.0"}',
    'node_modules/ioredis/package.json': '{"version":"5.4.0"}',
  });
  expect((await endOf(start('worker', '--queue', REDIS))).stderr).toContain('  npm install ioredis@6\n');
});

test('the service works without MCP, and /mcp says how to get it', async () => {
  const { cwd, start } = installed({ 'package.json': '{}' });
  const child = start('serve', 'specs', '--port', '0');
  afterFile(() => child.kill() && once(child, 'exit'));
  const [, url, file] = /at (\S+)\n.* is in (.*)/.exec(String(await once(child.stdout, 'data')));
  const headers = { authorization: `Bearer ${readFileSync(resolve(cwd, file), 'utf8').trim()}` };
  expect((await fetch(`${url}/openapi.json`, { headers })).status).toBe(200);
  const response = await fetch(`${url}/mcp`, { method: 'POST', headers });
  expect(response.status).toBe(503);
  expect((await response.json()).error.message).toContain('npm install @modelcontextprotocol/server@2');
});
