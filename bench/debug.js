// Times `taskrun debug` on the Django admin: how soon a missing target is reported, and how soon a save carries on.
// Usage: node bench/debug.js
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { startApp } from '../test/apps/harness/apps.js';

const MAIN = fileURLToPath(new URL('../dist/cli/main.js', import.meta.url));
const LINKS = ['Users', 'Home', 'Groups', 'Home', 'Users', 'Add user'];
const LOGIN = `url: /admin/login/
steps:
  - { fill: Username, with: admin }
  - { fill: Password, with: "\${secrets.ADMIN_PASSWORD}" }
  - click: Log in
`;

const site = await startApp('django');
const cwd = mkdtempSync(join(tmpdir(), 'taskrun-debug-'));
const write = (name, text) => writeFileSync(join(cwd, name), text);
function saveWith(mended) {
  const steps = LINKS.map((name, index) => `  - click: ${name}${index < mended ? '' : 'x'}\n`).join('');
  const session = 'session: { name: admin, login: _login.yaml }';
  write('task.yaml', `${session}\nurl: /admin/\nsteps:\n${steps}accept: { see: Password confirmation }\n`);
}
write('taskrun.config.yaml', `baseUrl: ${site.url}\nsecrets: [ADMIN_PASSWORD]\n`);
write('_login.yaml', LOGIN);
saveWith(0);

const child = spawn(process.execPath, [MAIN, 'debug', 'task.yaml', '--headless'], {
  cwd,
  env: { ...process.env, ...site.secrets },
  stdio: ['pipe', 'pipe', 'inherit'],
});
const closed = once(child, 'close');
const times = { 'previous step to report': [], 'save to carrying on': [], 'save to step passed': [] };
const [reported, resumed, passed] = Object.values(times);
let [passedAt, savedAt, mended] = [0, 0, 0];
for await (const line of createInterface({ input: child.stdout })) {
  console.error(line);
  const now = Date.now();
  if (line.startsWith('✓')) passedAt = now;
  if (line.startsWith('✓ click')) passed.push(now - savedAt);
  if (line.startsWith('Read task.yaml')) resumed.push(now - savedAt);
  if (/^(Reached|Nothing was run)/.test(line)) child.stdin.end();
  if (!line.startsWith('Stopped')) continue;
  reported.push(now - passedAt);
  savedAt = Date.now();
  if (mended === LINKS.length) child.stdin.end();
  else saveWith(++mended);
}
await closed;
for (const [name, all] of Object.entries(times)) console.log(`${name}: ${all.join(', ')} ms`);
rmSync(cwd, { recursive: true });
await site.stop();
