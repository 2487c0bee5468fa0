// One page that has something for every kind of step, at any size.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { oneTo } from '../peers/numbers.js';
import { csvOf, orderOf } from '../peers/site/lists.js';

function rowOf(number) {
  const { Order, Customer, City, Total } = orderOf(number);
  return `<tr><td><input type="checkbox"><td><a href="/orders/${Order}">${Order}</a><td class="customer">${Customer}<td>${City}<td>${Total}
    <td><button onclick="save('Shipped ${Order}')"><svg width="8" height="8"></svg> Ship</button>`;
}

const sectionOf = (number) =>
  `<h3>Note ${number}</h3><p>Parcels for <b>${orderOf(number).City}</b> leave at ${number % 24}:00. See <a href="/notes/${number}">the rules</a>.</p>`;

const ledger = (count) => `<!doctype html><html lang="en"><meta charset="utf-8"><title>Ledger</title>
<link rel="icon" href="data:,"><h1>Ledger</h1><p id="status" role="status"></p><p id="count">${count}</p>
<label>Reference <input></label> <label><input type="checkbox"> Urgent</label> <label>Receipt <input type="file"></label>
<label for="order">Order</label>
<select id="order">${oneTo(count)
  .map((number) => `<option>${orderOf(number).Order}`)
  .join('')}</select>
<button onclick="save('Saved')">Save</button> <a href="/csv/${count}" download="shipments.csv">Export</a>
<ul><li draggable="true">Parcel</ul>
<ul id="van" ondragover="event.preventDefault()" ondrop="this.append(this.previousElementSibling.firstChild)"><li>Van</ul>
<table><thead><tr><th>Pick<th>Order<th>Customer<th>City<th>Total<th>Action<tbody>${oneTo(count).map(rowOf).join('')}</table>
<article>${oneTo(count / 10)
  .map(sectionOf)
  .join('')}</article>
<script>const save = (text) => fetch('/save', { method: 'POST', body: text }).then(() => (document.querySelector('#status').textContent = text));</script></html>`;

const PAGES = {
  ledger: (count) => ['text/html', ledger(count)],
  csv: (count) => ['text/csv', csvOf(count)],
  api: (count) => ['application/json', JSON.stringify(oneTo(count).map(orderOf))],
  save: () => ['application/json', '{}'],
};

export async function startSite() {
  const server = createServer((request, response) => {
    const [, kind, count] = request.url.split('/');
    if (!Object.hasOwn(PAGES, kind)) return response.writeHead(404).end();
    const [type, body] = PAGES[kind](Number(count));
    response.setHeader('content-type', type).end(body);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}
