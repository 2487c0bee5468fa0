import type { Line, Order } from '../shop.js';
import { find } from './dom.js';
import { showLines } from './products.js';
import { attempt, get, onSubmit, post } from './requests.js';

onSubmit(find<HTMLFormElement>('#checkout'), async (fields) => {
  const order = await post<Order>('orders', fields);
  location.assign(`/shop/orders/${order.id}`);
});

await attempt(async () => showLines(await get<Line[]>('cart')));
