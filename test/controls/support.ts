import { readFileSync } from 'node:fs';
import { lookup } from 'mrmime';

/** Serves `/lib/PACKAGE/FILE` from node_modules. */
export const libraries = {
  '*': (request, response) => {
    const file = new URL(`../../node_modules/${request.url.replace(/^\/lib\/|\?.*/g, '')}`, import.meta.url);
    try {
      const content = readFileSync(file);
      response.writeHead(200, { 'content-type': lookup(file.pathname) ?? 'text/plain' }).end(content);
    } catch {
      response.writeHead(404).end();
    }
  },
};

/** A form that shows what it would send, so that a test sees the page's own state and not the widget's looks. */
export const form = (fields: string) => `<form id="f" onsubmit="return false">${fields}
  <p><button type="button" onclick="out.textContent = 'Sent ' + [...new FormData(f)].map(([k, v]) => k + '=' + (v.name ?? v)).sort().join(' & ') + ' end'">Send</button></p></form><p id="out"></p>`;

/** These steps, then Send, which must show exactly this. */
export const sending = (steps: string[], sent: string) =>
  [
    'steps:',
    ...[...steps, 'click: Send'].map((step) => `  - ${step}`),
    `accept: { element: "#out", equals: ${JSON.stringify(`Sent ${sent.split(' & ').sort().join(' & ')} end`)} }`,
  ].join('\n');

export const only = (...steps: string[]) => `steps: [${steps.join(', ')}]\naccept: { url: / }`;
