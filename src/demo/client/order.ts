import type { Order } from '../shop.js';
import { attempt, dollars, find, get, idInAddress, render } from './helpers.js';
import { showLines } from './products.js';

await attempt(async () => {
  const { id, name, address, lines, deliveryCents } = await get<Order>(`orders/${idInAddress()}`);
  const recipient = `${name}, ${address}`;
  find('main').append(render('#order', { number: id, recipient, delivery: dollars(deliveryCents) }));
  showLines(lines, deliveryCents);
});
