import type { Line, Order } from '../shop.js';
import { attempt, find, get, onSubmit, post } from './helpers.js';
import { showLines } from './products.js';

onSubmit(find<HTMLFormElement>('#checkout'), async (fields) => {
  const order = await post<Order>('orders', fields);
  location.assign(`/shop/orders/${order.id}`);
});

await attempt(async () => showLines(await get<Line[]>('cart')));
