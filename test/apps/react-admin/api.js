// Invoices in memory, in the REST dialect of ra-data-simple-rest.
import { json } from 'node:stream/consumers';

const FIRST_INVOICES = [
  { customer: 'Harbour Books', status: 'Sent', amount: 180 },
  { customer: 'Lakeside Tea', status: 'Paid', amount: 140 },
];

export function createApi() {
  const invoices = new Map();
  const deleted = [];
  let lastId = 0;

  function add(fields) {
    const invoice = { ...fields, id: ++lastId };
    invoices.set(invoice.id, invoice);
    return invoice;
  }

  function list(query) {
    const parameter = (name, otherwise) => JSON.parse(query.get(name)) ?? otherwise;
    const [field, order] = parameter('sort', ['id', 'ASC']);
    const [first, last] = parameter('range', [0, invoices.size]);
    const { q = '' } = parameter('filter', {});
    const found = [...invoices.values()]
      .filter(({ customer }) => customer.toLowerCase().includes(q.toLowerCase()))
      .sort((a, b) => String(a[field]).localeCompare(String(b[field]), 'en', { numeric: true }));
    if (order === 'DESC') found.reverse();
    const range = `invoices ${first}-${last}/${found.length}`;
    return [200, found.slice(first, last + 1), { 'content-range': range }];
  }

  /** Gives the status, the body and any headers. */
  async function answer(request, { pathname, searchParams }) {
    const { method } = request;
    if (pathname === '/api/invoices')
      return method === 'POST' ? [201, add(await json(request))] : list(searchParams);

    const invoice = invoices.get(Number(pathname.match(/^\/api\/invoices\/(\d+)$/)?.[1]));
    if (!invoice) return [404, { message: 'No such invoice' }];
    if (method === 'PUT') Object.assign(invoice, await json(request), { id: invoice.id });
    if (method === 'DELETE' && invoices.delete(invoice.id)) deleted.push(invoice);
    return [200, invoice];
  }

  for (const fields of FIRST_INVOICES) add(fields);
  return { answer, stored: () => structuredClone({ invoices: [...invoices.values()], deleted }) };
}
