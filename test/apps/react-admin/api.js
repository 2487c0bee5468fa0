// Products in memory, in the REST dialect of ra-data-simple-rest.
import { json } from 'node:stream/consumers';

export function createApi() {
  const products = new Map();
  let lastId = 0;

  function add(fields) {
    const product = { ...fields, id: ++lastId };
    products.set(product.id, product);
    return product;
  }

  function list(query) {
    const parameter = (name, otherwise) => JSON.parse(query.get(name)) ?? otherwise;
    const [field, order] = parameter('sort', ['id', 'ASC']);
    const [first, last] = parameter('range', [0, products.size]);
    const { q = '' } = parameter('filter', {});
    const found = [...products.values()]
      .filter(({ name }) => name.toLowerCase().includes(q.toLowerCase()))
      .sort((a, b) => String(a[field]).localeCompare(String(b[field]), 'en', { numeric: true }));
    if (order === 'DESC') found.reverse();
    const range = `products ${first}-${last}/${found.length}`;
    return [200, found.slice(first, last + 1), { 'content-range': range }];
  }

  /** Gives the status, the body and any headers. */
  async function answer(request, { pathname, searchParams }) {
    const { method } = request;
    if (pathname === '/api/products')
      return method === 'POST' ? [201, add(await json(request))] : list(searchParams);

    const product = products.get(Number(pathname.match(/^\/api\/products\/(\d+)$/)?.[1]));
    if (!product) return [404, { message: 'No such product' }];
    if (method === 'PUT') Object.assign(product, await json(request), { id: product.id });
    if (method === 'DELETE') products.delete(product.id);
    return [200, product];
  }

  return { add, answer, all: () => [...products.values()] };
}
