import { readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { zipSync } from 'fflate';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { safeFileName } from '../../src/core/files/file-name.js';
import { contentsOf } from '../../src/extract/downloads/contents.js';
import { pdf } from '../support/pdf.js';
import { endsWith, passed, scenarios } from '../support/scenarios.js';

const TOKEN = 'tok&en-91xQ';
const scenario = scenarios({ env: { TOKEN } });
const spec = `
  steps: [{ download: Get, save: file }]
  accept: { see: Files }`;
const link = (attributes = '') => `<h1>Files</h1><a href="/file" ${attributes}>Get</a>`;
const sends = (body, headers) => ({
  '/file': (_request, response) => void response.writeHead(200, headers).end(body),
});
const attached = (name, body) => sends(body, { 'content-disposition': `attachment; filename="${name}"` });
const invoice = pdf('Invoice 42');
const hasInvoice = (result) => {
  passed(result);
  expect(result.data.file).toMatchObject({ text: 'Invoice 42', bytes: invoice.length, rows: null });
  expect(result.data.file.path).toMatch(/runs.[^/\\]+.downloads.+\.pdf$/);
  expect(readFileSync(result.data.file.path)).toEqual(invoice);
};

scenario(
  'a PDF is saved and read',
  { page: link(), routes: attached('../../a.pdf', invoice), spec },
  hasInvoice,
);
for (const target of ['_self', '_blank']) {
  const routes = sends(invoice, { 'content-type': 'application/pdf' });
  scenario(
    `a PDF that opens in ${target} counts`,
    { page: link(`target=${target}`), routes, spec },
    hasInvoice,
  );
}
scenario(
  'a PDF that a script makes and opens counts',
  {
    page: `<h1>Files</h1><button onclick="fetch('/file').then(r => r.blob()).then(b => window.open(window.URL.createObjectURL(b)))">Get</button>`,
    routes: sends(invoice, { 'content-type': 'application/pdf' }),
    spec,
  },
  hasInvoice,
);
scenario(
  'text that opens in the tab counts',
  { page: link(), routes: sends('a log', { 'content-type': 'text/plain' }), spec },
  (result) => {
    passed(result);
    expect(result.data.file.text).toBe('a log');
  },
);
scenario('a download can be uploaded', {
  page: `${link()}<input type=file aria-label=Proof>`,
  routes: attached('a.csv', 'id\n007\n'),
  spec: `
      steps: [{ download: Get, save: file }, { upload: Proof, with: "\${data.file.path}" }]
      accept: { field: "file.rows[0].id", equals: "007" }`,
});
scenario(
  'a missing file fails',
  { page: link('download'), spec },
  endsWith('ACTION_FAILED', 'the site refused it'),
);
scenario(
  'a page in place of the file fails',
  {
    page: link(),
    routes: { '/file': '<h1>Files: log in</h1>' },
    spec: spec.replace('save: file', 'timeout: 4s'),
  },
  endsWith('ACTION_FAILED', /No download began.*led to the page/),
);
for (const [name, body] of [
  ['a.csv', `key\n${TOKEN}`],
  ['a.pdf', pdf(`Key ${TOKEN}`)],
  ['a.zip', zipSync({ 'a.xml': Buffer.from(`<a>${TOKEN.replace('&', '&amp;').repeat(9)}</a>`) })],
]) {
  scenario(
    `${name} with a secret in it stays out of the reports`,
    { page: link(), routes: attached(name, body), spec: `${spec}\n  secrets: [TOKEN]` },
    (result) => {
      passed(result);
      const { path } = result.data.file as { path: string };
      expect(path).not.toContain('reports');
      expect(readFileSync(path)).toEqual(Buffer.from(body));
      expect(JSON.stringify(result)).not.toContain(TOKEN);
      rmSync(dirname(path), { recursive: true });
    },
  );
}

const read = (name, content, encoding?) => contentsOf({ name, content: Buffer.from(content) }, encoding);
const LOGIN = '\ufeff\n<!DOCTYPE html><title>Sign in</title><input type="password">';

test.each([
  ['a.pdf', LOGIN, 'is a web page ("Sign in")'],
  ['a.csv', LOGIN, 'is a web page'],
  ['a.html', LOGIN, 'is a web page'],
  ['a.bin', '', 'is empty'],
  ['a.csv', '\ufeff\r\n', 'is empty'],
  ['a.csv', '{"error":"no"}', 'is not a table'],
  ['a.csv', 'a,b\n1,"2', 'not a well-formed table'],
  ['a.csv', iconv.encode('名,数\n甲,1', 'gbk'), 'Name its encoding'],
  ['a.pdf', 'Access denied', 'it says "Access denied"'],
  ['a.pdf', invoice.subarray(0, 400), 'cut short'],
  ['a.pdf', '%PDF-1.4 nothing %%EOF', 'cannot be read'],
  ['a.xlsx', 'PK\x03\x04\0', 'cut short'],
])('%s is refused (%#)', (name, content, why) => expect(read(name, content)).rejects.toThrow(why));

test.each([
  ['名,sum\n甲,"1,5"\n'],
  ['\ufeff名;sum\r\n甲;1,5\r\n;\r\n'],
  ['sep=|\n名|sum\n甲|1,5'],
  ['Report for May\n\n名,sum\n甲,"1,5"'],
  [iconv.encode('名\tsum\n甲\t1,5', 'utf-16le', { addBOM: true })],
  [iconv.encode('名,sum\n甲,"1,5"', 'gbk'), 'gbk'],
])('a table is read however it was saved (%#)', async (content, encoding?) => {
  expect((await read('a.csv', content, encoding)).rows).toEqual([{ 名: '甲', sum: '1,5' }]);
});

test('a name is made safe', () => {
  const names = ['../../a.pdf', 'CON.txt', '发票 1?.pdf', '..', `${'x'.repeat(300)}.csv`];
  expect(names.map(safeFileName)).toEqual([
    'a.pdf',
    '_CON.txt',
    '发票 1_.pdf',
    'file',
    `${'x'.repeat(50)}.csv`,
  ]);
});
