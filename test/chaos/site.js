// Plain JavaScript, because scripts use it as well as tests.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const DESK = `<!doctype html><h1>Orders</h1><input aria-label="Item"><button>Order</button><p id="reply"></p>
<script>
  document.querySelector('button').onclick = async () => {
    const body = document.querySelector('input').value;
    reply.textContent = await (await fetch('/order', { method: 'POST', body })).text();
  };
</script>`;
const DOOR = '<!doctype html><form method="post" action="/enter"><button>Enter</button></form>';

/**
 * A loopback site that counts orders, and never answers one for which `holds` is true. `/staff` asks for a login.
 * It also serves as a proxy for itself, so that a spec can name it by an address that has no port.
 */
export async function openSite(holds = (_item) => false) {
  const seen = { orders: [], logins: 0 };
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://desk.test');
    const body = await text(request).catch(() => undefined);
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (pathname === '/order' && body !== undefined) {
      seen.orders.push(body);
      if (!holds(body)) response.end(`Ordered ${body}`);
    } else if (pathname === '/enter') {
      seen.logins++;
      response.writeHead(303, { 'set-cookie': 'staff=1', location: '/staff' }).end();
    } else response.end(pathname === '/staff' && !request.headers.cookie ? DOOR : DESK);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  return Object.assign(seen, { url: `http://127.0.0.1:${server.address().port}`, close });
}

export const ORDER_STEPS = `steps:
  - { fill: Item, with: "\${row.item}" }
  - click: Order
  - wait: { element: "#reply", minLength: 1 }
extract: { reply: "#reply" }
accept: { that: reply = 'Ordered ' & $row.item }
`;
