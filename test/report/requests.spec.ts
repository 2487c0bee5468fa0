// A step's requests in the report of a real run.

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';

const MAIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
const SECRET = 'plum "tree" & 7';
const PAGE = `<input aria-label="Key" id="key"><button onclick="
  fetch('/check?key=' + encodeURIComponent(key.value) + '&ticket=0123456789abcdefghijklmn');
  fetch('/notes', { method: 'POST', body: key.value })">Save</button>Saved`;

test('a step lists its requests, with the body of a refusal and no secret', async ({ page }, info) => {
  const server = createServer(({ method }, response) => {
    const refusal = JSON.stringify({ message: `<b>${SECRET}</b> is not a key`, field: 'key' });
    if (method === 'POST') response.writeHead(422, { 'content-type': 'application/json' }).end(refusal);
    else response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const cwd = info.outputPath();
  mkdirSync(cwd, { recursive: true });
  writeFileSync(
    join(cwd, 'save.yaml'),
    `url: http://127.0.0.1:${(server.address() as AddressInfo).port}/
secrets: KEY
steps: [{ fill: Key, with: "\${secrets.KEY}" }, { click: Save }]
accept: { see: Saved }`,
  );
  await once(
    execFile(process.execPath, [MAIN, 'save.yaml'], { cwd, env: { ...process.env, KEY: SECRET } }),
    'close',
  );
  server.close();

  const dir = join(cwd, 'reports/latest');
  await page.goto(pathToFileURL(join(dir, 'index.html')).href);
  await expect(page.getByRole('region', { name: 'Requests' }).getByRole('listitem')).toHaveText([
    /GET \/check\?key=.*200/,
    /POST \/notes was refused with HTTP 422.*<b>\[secret\]<\/b> is not a key.*"field"/,
  ]);
  for (const name of readdirSync(dir).filter((file) => /\.(html|xml|jsonl?)$/.test(file)))
    expect(readFileSync(join(dir, name), 'utf8'), name).not.toMatch(/plum|abcdefghijklmn/);
});
