// Pins the built command's exact output and exit code. README.md says how to add or change a case.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { freePort, project, serve, taskrun } from '../support/index.js';
import { withPlaceholders } from './placeholders.js';

const CASES = fileURLToPath(new URL('cases', import.meta.url));

const read = (...path) => readFileSync(join(...path), 'utf8');
const words = (file) => read(file).trim().split(/\s+/);

/** Serves `site/NAME.html` at `/NAME`. `NAME.422.html` is sent with that status. */
function serveSite(folder) {
  const routes = readdirSync(folder).map((file) => {
    const [, name, status = 200] = file.match(/^(.+?)(?:\.(\d{3}))?\.html$/);
    return [`/${name}`, (_, response) => void response.writeHead(Number(status)).end(read(folder, file))];
  });
  return serve(Object.fromEntries(routes));
}

test.for(readdirSync(CASES))('%s', async (name) => {
  const folder = join(CASES, name);
  const site = join(folder, 'site');
  const url = existsSync(site) ? (await serveSite(site)).url : `http://127.0.0.1:${await freePort()}`;
  const cwd = project({ 'taskrun.config.yaml': `baseUrl: ${url}\n` });
  cpSync(folder, cwd, { recursive: true, filter: (path) => !basename(path).startsWith('expected') });

  const [, ...args] = words(join(folder, 'command'));
  const { code, stdout, stderr, dir } = await taskrun(args, { cwd });

  const steady = (text) => withPlaceholders(text, { url, cwd, runId: dir && basename(dir) });
  const transcript = `exit code: ${code}\n--- stdout\n${stdout}--- stderr\n${stderr}`;
  await expect.soft(steady(transcript)).toMatchFileSnapshot(join(folder, 'expected.txt'));

  const listed = join(folder, 'run-files');
  for (const file of existsSync(listed) ? words(listed) : []) {
    await expect.soft(steady(read(dir, file))).toMatchFileSnapshot(join(folder, 'expected', file));
  }
});
