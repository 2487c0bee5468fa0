// Has a released taskrun write the files in `project/`. They are committed, so this is run once for each release.
// Usage: node test/released/record.js PATH/TO/dist/cli/main.js
import { cpSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { filesOf } from '../chaos/mistakes.js';
import { start } from '../chaos/process.js';
import { ORDER_STEPS, openSite } from '../chaos/site.js';

const PROJECT = fileURLToPath(new URL('project', import.meta.url));
const FILES = {
  'taskrun.config.yaml':
    'screenshots: "off"\nworkers: 1\nsecrets: [DESK]\nbrowser: { proxy: "${secrets.DESK}" }\n',
  '_login.yaml': 'url: http://desk.test/staff\nsteps: [{ click: Enter }]\naccept: { see: Orders }\n',
  'order.yaml': `url: http://desk.test/staff
session: { name: staff, login: _login.yaml, valid: { see: Orders } }
rows: items.csv
${ORDER_STEPS}`,
  'items.csv': 'item,note\napple,\npear,ripe\nplum,\nfig,\nlime,\n',
};

let held;
const site = await openSite((item) => item === held);
const cwd = mkdtempSync(join(tmpdir(), 'taskrun-released-'));
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);

async function run(out, args, { signal, at } = {}) {
  held = at;
  site.orders.length = 0;
  const options = { cwd, env: { DESK: site.url } };
  const command = start(resolve(process.argv[2]), ['order.yaml', '--out', out, ...args], options);
  await command.until(() => signal && (at ? site.orders.includes(at) : command.output.includes('Running')));
  command.child.kill(signal);
  console.log(out, args, await command.ended, site.orders);
}

await run('finished', ['--shard', '1/2']);
await run('finished', ['--shard', '2/2']);
await run('killed', [], { signal: 'SIGKILL', at: 'plum' });
// Someone forgets --resume, and notices at once.
await run('killed', [], { signal: 'SIGINT' });
site.close();

renameSync(join(cwd, '.taskrun'), join(cwd, 'private'));
rmSync(join(cwd, 'private/logins/.gitignore'));
for (const out of ['finished', 'killed']) rmSync(join(cwd, out, 'latest'));
for (const file of filesOf(cwd).map((name) => join(cwd, name))) {
  // The page is large, and follows from the results.
  if (file.endsWith('index.html')) rmSync(file);
  else
    writeFileSync(file, readFileSync(file, 'utf8').replace(`"host":"${hostname()}"`, '"host":"elsewhere"'));
}
rmSync(PROJECT, { recursive: true, force: true });
cpSync(cwd, PROJECT, { recursive: true });
rmSync(cwd, { recursive: true });
