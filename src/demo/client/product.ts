import type { Product } from '../catalogue.js';
import type { Line } from '../shop.js';
import { attempt, find, get, idInAddress } from './helpers.js';
import { renderProduct, showCartSize } from './products.js';

await attempt(async () => {
  showCartSize(await get<Line[]>('cart'));
  const product = await get<Product>(`products/${idInAddress()}`);
  find('main').append(renderProduct(product, { origin: product.origin }));
  document.title = `${product.name} · Lantern`;
});
