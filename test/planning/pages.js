const times = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1)).join('');

/** 155 controls. */
export function shopPage() {
  const woods = ['Oak', 'Pine', 'Walnut'];
  const card = (n) =>
    `<div class="card"><a href="/p/${n}">${woods[n % 3]} lamp ${n}</a><p>Hand-made, and sent in ${n} days. $${n}.00</p><button>Add to cart</button></div>`;
  return `<nav>${times(30, (n) => `<a href="/c/${n}">Category ${n}</a> `)}</nav>
    <form><input aria-label="Search products"><select aria-label="Sort"><option>Price</select><button>Go</button></form>
    <main>${times(50, card)}</main><footer>${times(22, (n) => `<a href="/f/${n}">About us ${n}</a> `)}</footer>`;
}

/** Just over 20,000 elements. */
export function largePage() {
  const row = (n) =>
    `<tr><td><a href="/i/${n}">INV-${n}</a></td><td><span>Customer ${n}</span></td><td><b>${n}.50</b></td><td><button>Approve</button></td><td>Open</td></tr>`;
  return `<h1>Invoices</h1><table>${times(2001, row)}</table>`;
}
