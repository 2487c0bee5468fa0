// Serves one library's controls on loopback, each at `/?control=NAME`.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { lookup } from 'mrmime';
import { fromPyPi } from '../../test/apps/harness/install.js';
import { launch, listen } from '../../test/apps/harness/servers.js';

export const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const packages = JSON.parse(readFileSync(here('package.json'), 'utf8'));

const PAGE = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Booking</title>
<link rel="stylesheet" href="/page.css">
<main style="width: 560px; margin: 24px"><h1>Booking</h1><div id="root"></div>
<p style="text-align: right"><button id="save">Save</button></p><output class="saved" style="white-space: pre"></output></main>
<script type="module" src="/page.js"></script>`;

/** Gives the `url`, the selector of what Save prints, and `stop`. */
export const serve = (library) => (library === 'streamlit' ? serveStreamlit() : serveBundle(library));

async function serveBundle(library) {
  if (!existsSync(here('node_modules'))) {
    execSync('npm install --no-package-lock', { cwd: here('.'), stdio: ['ignore', 2, 2] });
  }
  const { build } = await import('esbuild');
  const entry = readdirSync(here('pages')).find((file) => file.replace(/\.jsx?$/, '') === library);
  const { outputFiles } = await build({
    entryPoints: { page: here(`pages/${entry}`) },
    outdir: 'out',
    write: false,
    bundle: true,
    minify: true,
    format: 'esm',
    // The project's own settings would compile JSX for Preact.
    tsconfigRaw: {},
    jsx: 'automatic',
    define: { 'process.env.NODE_ENV': '"production"', 'process.env': '{}' },
    loader: { '.ttf': 'dataurl' },
  });
  const files = new Map(outputFiles.map(({ path, contents }) => [`/${basename(path)}`, contents]));
  const server = createServer(({ url }, response) => {
    if (url.startsWith('/?')) response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
    else response.writeHead(200, { 'content-type': lookup(url) ?? 'text/plain' }).end(files.get(url));
  });
  return { ...(await listen(server)), saved: '.saved' };
}

async function serveStreamlit() {
  const { python, install } = fromPyPi('streamlit', packages.pypi);
  const missing = await install();
  if (missing) throw new Error(missing);
  const command = (port) => [
    ...[python, '-m', 'streamlit', 'run', here('pages/streamlit_app.py'), `--server.port=${port}`],
    // With no address, Streamlit listens on all of them and asks a service for its public one.
    '--server.address=127.0.0.1',
    '--server.headless=true',
    '--server.fileWatcherType=none',
    '--browser.gatherUsageStats=false',
  ];
  return { ...(await launch(command, { ready: '/_stcore/health' })), saved: '.st-key-saved' };
}
