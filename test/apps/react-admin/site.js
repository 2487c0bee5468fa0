// A small react-admin app, bundled and served with its API from this process.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { build } from 'esbuild';
import { fromNpm } from '../harness/install.js';
import { listen } from '../harness/servers.js';
import { createApi } from './api.js';

// react-admin allows several major versions of most of these, so they are pinned with it.
const packages = fromNpm('react-admin', {
  '@mui/icons-material': '7.3.11',
  '@mui/material': '7.3.11',
  '@tanstack/react-query': '5.109.0',
  'ra-core': '5.15.7',
  'ra-data-simple-rest': '5.15.3',
  'ra-ui-materialui': '5.15.7',
  react: '19.3.1',
  'react-admin': '5.15.7',
  'react-dom': '19.3.1',
  'react-hook-form': '7.95.0',
  'react-router': '7.18.8',
  'react-router-dom': '7.18.8',
});

export const { install } = packages;

const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Billing</title>
<link rel="icon" href="data:,"><body style="margin: 0"><div id="root"></div><script src="/app.js"></script>`;

async function bundle() {
  const contents = readFileSync(new URL('app.jsx', import.meta.url), 'utf8');
  const { outputFiles } = await build({
    stdin: { contents, loader: 'jsx', resolveDir: packages.folder },
    bundle: true,
    minify: true,
    write: false,
    jsx: 'automatic',
    // The project's own tsconfig would compile JSX for Preact.
    tsconfigRaw: {},
    logLevel: 'error',
  });
  return outputFiles[0].contents;
}

export async function start() {
  const files = { '/': ['text/html', PAGE], '/app.js': ['text/javascript', await bundle()] };
  let api = createApi();
  const reset = () => {
    api = createApi();
  };

  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://site');
    const [type, file] = files[url.pathname] ?? [];
    if (file) return void response.writeHead(200, { 'content-type': type }).end(file);
    const [status, body, headers] = await api.answer(request, url).catch(({ message }) => [400, { message }]);
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  return { ...(await listen(server)), stored: () => api.stored(), reset };
}
