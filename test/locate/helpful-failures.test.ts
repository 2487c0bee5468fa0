import { expect } from 'vitest';
import { after, endsWith, passed, scenarios } from '../support/scenarios.js';

const scenario = scenarios();
const page =
  '<label>Town <input></label><label>Street <input></label><input hidden aria-label="Token"><button>Send</button>';

scenario(
  'with nothing similar, the controls that the verb could use are listed',
  { page, spec: 'steps: [{ fill: Zip, with: "1", timeout: 300ms }]\naccept: { see: Send }' },
  endsWith('TARGET_NOT_FOUND', /Zip: no match\n {2}Controls to fill: "Town", "Street"$/),
);

scenario(
  'a near name is given in place of the list',
  { page, spec: 'steps: [{ fill: Streets, with: "1", timeout: 300ms }]\naccept: { see: Send }' },
  endsWith('TARGET_NOT_FOUND', /The page has "Street"$/),
);

scenario(
  'a log says once what a slow step waits for',
  {
    page: `<script>fetch('/stock').then(() => document.body.innerHTML = '<button>Order</button>')</script>`,
    routes: { '/stock': after(10_500, '{}') },
    spec: 'steps: [{ click: Order, timeout: 60s }]\naccept: { see: Order }',
  },
  (result, _site, { stdout }) => {
    passed(result);
    expect(stdout.match(/^….*click Order.*/gm)).toEqual([
      expect.stringMatching(/click Order: waiting for "Order" to appear \(the page is busy: GET \/stock/),
    ]);
  },
);
