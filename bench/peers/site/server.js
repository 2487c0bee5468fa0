import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { LISTS } from './lists.js';
import { itemPage, orderPage, sheetPage } from './pages.js';

const PAGES = { order: orderPage, item: itemPage, sheet: sheetPage };

/** Starts the site. `heard` has a line for each form sent, and for each item or sheet read. */
export async function startSite() {
  const heard = [];
  const server = createServer(async (request, response) => {
    const [, kind, number] = /^\/([\w-]+)\/(\d+)$/.exec(request.url) ?? [];
    if (Object.hasOwn(LISTS, kind)) {
      const { type, body } = LISTS[kind](Number(number));
      return response.setHeader('content-type', type).end(body);
    }
    if (!Object.hasOwn(PAGES, kind)) return response.writeHead(404).end();
    if (request.method === 'POST') {
      heard.push(`POST ${request.url} ${await text(request)}`);
      return response.writeHead(303, { location: `/order/${Number(number) + 1}` }).end();
    }
    if (kind !== 'order') heard.push(`GET ${request.url}`);
    response.setHeader('content-type', 'text/html').end(PAGES[kind](Number(number)));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, heard };
}
