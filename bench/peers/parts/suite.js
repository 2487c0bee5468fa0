import { oneTo, timeRatio } from '../numbers.js';
import { playwrightTest } from '../runners/playwright-test.js';
import { taskrun, writtenOrders } from '../runners/taskrun.js';
import { postsOf } from '../site/order.js';

const ORDERS = oneTo(20);

export const suite = {
  title: '20 such specs, 2 workers',
  base: 'test-shots',
  hears: ORDERS.flatMap((order) => postsOf(order)),
  runners: [
    {
      id: 'test-shots',
      label: 'Playwright Test, a screenshot a step',
      ...playwrightTest(ORDERS, { workers: 2, hasShots: true }),
      rounds: 7,
    },
    { id: 'taskrun', label: 'taskrun', ...taskrun(writtenOrders(ORDERS), '--workers', '2'), rounds: 7 },
  ],
  targets: (runs) => [
    {
      work: '20 specs: times Playwright Test',
      value: timeRatio(runs.taskrun, runs['test-shots']),
      most: 0.6,
    },
  ],
};
