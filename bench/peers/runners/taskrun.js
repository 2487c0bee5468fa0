import { stringify } from 'yaml';
import { TASKRUN } from '../paths.js';
import { actionsOf, CONFIRMATION, stepOf } from '../site/order.js';

/** `taskrun` with default settings. `specsOf` gives its specs by name, from the site's address. */
export const taskrun = (specsOf, ...flags) => ({
  files: (site) =>
    Object.fromEntries(
      Object.entries(specsOf(site)).map(([name, spec]) => [`${name}.yaml`, stringify(spec)]),
    ),
  args: [TASKRUN, '.', ...flags],
  leaves: ['reports/latest/junit.xml', 'reports/latest/index.html'],
});

export const writtenOrders = (orders) => (site) =>
  Object.fromEntries(
    orders.map((order) => [
      `order-${order}`,
      { url: `${site}/order/1`, steps: actionsOf(order).map(stepOf), accept: { see: CONFIRMATION } },
    ]),
  );
