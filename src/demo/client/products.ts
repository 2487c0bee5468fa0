import type { Product } from '../catalogue.js';
import type { Line } from '../shop.js';
import { attempt, dollars, find, post, render } from './helpers.js';

/** The page's `#product` template, filled in and with a working button. */
export function renderProduct(product: Product, more: Record<string, string> = {}): HTMLElement {
  const { id, name, chinese, category, cents, stock } = product;
  const availability = stock ? `${stock} in stock` : 'Sold out';
  const element = render('#product', { name, chinese, price: dollars(cents), stock: availability, ...more });
  element.dataset.category = category;
  const button = find<HTMLButtonElement>('button', element);
  button.disabled = stock === 0;
  button.addEventListener('click', () =>
    attempt(async () => showCartSize(await post<Line[]>(`cart/${id}`)), button),
  );
  return element;
}

export function showCartSize(cart: Line[]): void {
  find('#cart-size').textContent = String(cart.reduce((sum, line) => sum + line.quantity, 0));
}

export function showLines(lines: Line[], deliveryCents = 0): void {
  const centsOf = ({ product, quantity }: Line) => product.cents * quantity;
  const rows = lines.map((line) =>
    render('#line', { name: line.product.name, quantity: line.quantity, amount: dollars(centsOf(line)) }),
  );
  find('tbody').replaceChildren(...rows);
  find('#total').textContent = dollars(lines.reduce((sum, line) => sum + centsOf(line), deliveryCents));
}
