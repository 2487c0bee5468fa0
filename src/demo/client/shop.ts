import type { Product } from '../catalogue.js';
import type { Line } from '../shop.js';
import { attempt, fieldsOf, find, get } from './helpers.js';
import { renderProduct, showCartSize } from './products.js';

const DEBOUNCE_MS = 200;

const filters = find<HTMLFormElement>('#filters');
let timer: number | undefined;
let newestSearch = 0;

async function search(): Promise<void> {
  const thisSearch = ++newestSearch;
  const products = await get<Product[]>('products', fieldsOf(filters));
  if (thisSearch !== newestSearch) return;
  find('#products').replaceChildren(...products.map(renderCard));
  find('#found').textContent = products.length === 1 ? '1 product' : `${products.length} products`;
}

function renderCard(product: Product): HTMLElement {
  const card = renderProduct(product);
  find<HTMLAnchorElement>('a', card).href = `/shop/products/${product.id}`;
  return card;
}

filters.addEventListener('submit', (event) => event.preventDefault());
filters.addEventListener('input', () => {
  window.clearTimeout(timer);
  timer = window.setTimeout(() => attempt(search), DEBOUNCE_MS);
});

await attempt(async () => {
  showCartSize(await get<Line[]>('cart'));
  await search();
});
