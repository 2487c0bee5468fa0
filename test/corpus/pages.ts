// Pieces of the corpus's sites.

export const button = (label: string, script: string) =>
  `<h1>Orders</h1><button>${label}</button><div id="out"></div>
  <script>document.querySelector('button').onclick = async () => { ${script} }</script>`;

export const list = (...items: string[]) =>
  `<h1>Orders</h1><ul>${items.map((item) => `<li>${item}</li>`).join('')}</ul>`;

export const table = (...rows: string[][]) =>
  `<table><tr><th>Invoice<th>Status<th>Total</tr>${rows.map((row) => `<tr><td>${row.join('<td>')}</tr>`).join('')}</table>`;

/** A site's menu and footer, which it keeps around its error pages too. */
export const framed = (content: string) =>
  `<nav>${'<a href="/">Tea, teapots and everything for the table</a> '.repeat(8)}</nav><main>${content}</main><footer>Shipping and returns</footer>`;

export const answer = (status: number, body: string) => (_request, response) =>
  void response.writeHead(status).end(body);

export const redirect = (location: string) => (_request, response) =>
  void response.writeHead(302, { location }).end();

export const neverAnswers = () => undefined;

export const json = (status: number, body: unknown) => (_request, response) =>
  void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

/** Answers in these ways, one after the other, and then as the last. */
export const inTurn =
  (...handlers) =>
  (...request) =>
    (handlers.length > 1 ? handlers.shift() : handlers[0])(...request);

export const SIGN_IN =
  '<h1>Sign in</h1><input aria-label="Name"><input type="password" aria-label="Password">';
