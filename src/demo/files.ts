import { readFile } from 'node:fs/promises';
import { builtFile } from '../core/package.js';
import { found, type Handler, type Routes } from './router.js';

export const fileRoutes: Routes = {
  'GET /style.css': async () => ({ type: 'text/css', body: await read('public/style.css') }),
  'GET /icon.svg': async () => ({ type: 'image/svg+xml', body: await read('public/icon.svg') }),
  'GET /client/*': async ({ id }) => ({
    type: 'text/javascript; charset=utf-8',
    body: await read(`client/${found(/^[a-z-]+\.js$/.exec(id)?.[0])}`),
  }),
};

/** `public/pages/NAME.html` inside the site's layout. */
export function page(name: string, title: string): Handler {
  return async () => {
    const [layout, content] = await Promise.all([
      read('public/layout.html'),
      read(`public/pages/${name}.html`),
    ]);
    const body = layout.replace('%title%', title).replace('%content%', () => content);
    return { type: 'text/html; charset=utf-8', body };
  };
}

async function read(path: string): Promise<string> {
  return found(await readFile(builtFile(`demo/${path}`), 'utf8').catch(() => undefined));
}
