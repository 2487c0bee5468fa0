import type { Product } from '../catalogue.js';
import type { Line } from '../shop.js';
import { find, idInAddress } from './dom.js';
import { renderProduct, showCartSize } from './products.js';
import { attempt, get } from './requests.js';

await attempt(async () => {
  showCartSize(await get<Line[]>('cart'));
  const product = await get<Product>(`products/${idInAddress()}`);
  find('main').append(renderProduct(product, { origin: product.origin }));
  document.title = `${product.name} · Lantern`;
});
