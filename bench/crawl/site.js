// PostgreSQL's manual from its Debian package, served on loopback.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { lookup } from 'mrmime';
import { here } from '../peers/paths.js';

const PACKAGE = 'postgresql-doc-15';

export function manualFolder() {
  const cache = here(`.cache/${PACKAGE}`);
  const folder = join(cache, 'usr/share/doc', PACKAGE, 'html');
  if (existsSync(folder)) return folder;
  mkdirSync(cache, { recursive: true });
  const options = { cwd: cache, stdio: ['ignore', 2, 2] };
  execFileSync('apt-get', ['download', PACKAGE], options);
  execFileSync('dpkg', ['-x', readdirSync(cache).find((name) => name.endsWith('.deb')), '.'], options);
  return folder;
}

/** Like a plain web server, it lets browsers keep its files for a while. */
export async function serveFolder(folder) {
  const server = createServer(async ({ url }, response) => {
    const { pathname } = new URL(url, 'http://site');
    const content = await readFile(join(folder, pathname)).catch(() => undefined);
    if (!content) return response.writeHead(404).end();
    const type = lookup(pathname) ?? 'application/octet-stream';
    response.writeHead(200, { 'content-type': type, 'cache-control': 'max-age=600' }).end(content);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}
