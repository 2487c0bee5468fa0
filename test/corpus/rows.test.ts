import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { project, serve, taskrun } from '../support/index.js';
import { BROWSER } from '../support/scenarios.js';

const list = (url: string) => `url: ${url}
extract: { links: { from: { css: a }, attr: href, all: true, optional: true } }
accept: { see: Results }`;
const detail = (from: string) =>
  `rows: { from: ${from}, field: links }\nurl: \${row.value}\naccept: { see: Notes }`;

test('rows from another spec do not pass when there are none, or when a site points them at a file', async () => {
  const folder = project({ 'notes.html': 'Notes', 'list.html': 'Results <a href="notes.html">1</a>' });
  const [notes, local] = ['notes', 'list'].map((name) => pathToFileURL(`${folder}/${name}.html`).href);
  const { url } = await serve({ '/none': 'Results', '/file': `Results <a href="${notes}">1</a>` });
  const origins = { local, none: `${url}/none`, file: `${url}/file`, failed: `${url}/gone` };
  const files = Object.entries(origins).flatMap(([name, address]) => [
    [`_${name}.yaml`, list(address)],
    [`${name}.yaml`, detail(`_${name}.yaml`)],
  ]);
  const { code, results } = await taskrun(['.', '--workers', '3', '--screenshots', 'off', ...BROWSER], {
    cwd: project(Object.fromEntries(files)),
  });
  expect(
    Object.fromEntries(
      results.map(({ spec, status, error, reason }) => [spec, error?.message ?? reason ?? status]),
    ),
  ).toMatchObject({
    'local.yaml': 'passed',
    'none.yaml': expect.stringContaining('has no rows'),
    'file.yaml': expect.stringContaining('is not a web address'),
    'failed.yaml': expect.stringContaining('did not pass'),
  });
  expect(code).toBe(1);
});
