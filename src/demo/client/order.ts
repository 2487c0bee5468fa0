import type { Order } from '../shop.js';
import { dollars, find, idInAddress, render } from './dom.js';
import { showLines } from './products.js';
import { attempt, get } from './requests.js';

await attempt(async () => {
  const { id, name, address, lines, deliveryCents } = await get<Order>(`orders/${idInAddress()}`);
  const recipient = `${name}, ${address}`;
  find('main').append(render('#order', { number: id, recipient, delivery: dollars(deliveryCents) }));
  showLines(lines, deliveryCents);
});
