import { PRODUCTS, type Product } from './catalogue.js';
import { page } from './files.js';
import { api, found, HttpError, type Routes, type SiteRequest } from './router.js';
import { perVisitor } from './visitors.js';

const EXPRESS_CENTS = 900;
const FIRST_ORDER = 1001;

export interface Line {
  product: Product;
  quantity: number;
}

export interface Order {
  id: string;
  lines: Line[];
  name: string;
  address: string;
  deliveryCents: number;
}

const shopOf = perVisitor(() => ({ cart: [] as Line[], orders: [] as Order[] }));

export const shopRoutes: Routes = {
  'GET /shop': page('shop', 'Shop'),
  'GET /shop/products/*': page('product', 'Product'),
  'GET /shop/cart': page('cart', 'Your cart'),
  'GET /shop/orders/*': page('order', 'Your order'),
  'GET /api/products': api(120, search),
  'GET /api/products/*': api(40, ({ id }) => productCalled(id)),
  'GET /api/cart': api(20, ({ visitor }) => shopOf(visitor).cart),
  'POST /api/cart/*': api(80, addToCart),
  'POST /api/orders': api(400, placeOrder),
  'GET /api/orders/*': api(40, ({ visitor, id }) => found(shopOf(visitor).orders.find((o) => o.id === id))),
};

function productCalled(id: string): Product {
  return found(PRODUCTS.find((product) => product.id === id));
}

function search({ field }: SiteRequest): Product[] {
  const words = field('q').toLowerCase().split(/\s+/);
  return PRODUCTS.filter(
    ({ name, chinese, category, stock }) =>
      words.every((word) => `${name} ${chinese}`.toLowerCase().includes(word)) &&
      ['', category].includes(field('category')) &&
      (stock > 0 || !field('inStock')),
  );
}

function addToCart({ visitor, id }: SiteRequest): Line[] {
  const { cart } = shopOf(visitor);
  const product = productCalled(id);
  const line = cart.find((each) => each.product === product);
  if ((line?.quantity ?? 0) >= product.stock) throw new HttpError(`We have no more of ${product.name}.`);
  if (line) line.quantity += 1;
  else cart.push({ product, quantity: 1 });
  return cart;
}

function placeOrder({ visitor, field }: SiteRequest): Order {
  const { cart, orders } = shopOf(visitor);
  if (cart.length === 0) throw new HttpError('Your cart is empty.');
  if (!field('name') || !field('address'))
    throw new HttpError('We need a name and an address to deliver to.');
  const order = {
    id: `LN-${FIRST_ORDER + orders.length}`,
    lines: cart.splice(0),
    name: field('name'),
    address: field('address'),
    deliveryCents: field('delivery') === 'express' ? EXPRESS_CENTS : 0,
  };
  orders.push(order);
  return order;
}
