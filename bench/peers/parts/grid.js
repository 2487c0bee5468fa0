import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { oneTo, timeRatio } from '../numbers.js';
import { here } from '../paths.js';
import { taskrun } from '../runners/taskrun.js';
import { resultIn } from '../runners/taskrun-result.js';
import { orderOf } from '../site/lists.js';

const COUNT = 1000;

const specsOf = (site) => ({
  orders: {
    url: `${site}/grid/${COUNT}`,
    extract: { orders: { from: '#grid', as: 'table' } },
    accept: { field: 'orders', count: COUNT },
  },
});

const requireOrders = (orders) =>
  deepStrictEqual(orders, oneTo(COUNT).map(orderOf), 'What was read is not what the grid has.');

export const grid = {
  title: '1,000 rows of AG Grid',
  base: 'bare',
  hears: [],
  runners: [
    {
      id: 'bare',
      label: 'Bare Playwright',
      args: [here('scripts/bare-grid.js'), `/grid/${COUNT}`],
      inspect: (cwd) => requireOrders(JSON.parse(readFileSync(join(cwd, 'orders.json'), 'utf8'))),
    },
    {
      id: 'taskrun',
      label: 'taskrun',
      ...taskrun(specsOf),
      inspect: (cwd) => requireOrders(resultIn(cwd).data.orders),
    },
  ].map((runner) => ({ ...runner, needs: { npm: 'ag-grid-community' }, rounds: 11 })),
  targets: (runs) => [
    { work: '1,000 rows of AG Grid: times bare', value: timeRatio(runs.taskrun, runs.bare), most: 1.5 },
  ],
};
