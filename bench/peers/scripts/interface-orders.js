// Usage: node interface-orders.js library|http|mcp COUNT
// Places the orders as a program that calls taskrun would. Starting the service is part of the time.
import { oneTo } from '../numbers.js';
import { actionsOf, CONFIRMATION, stepOf } from '../site/order.js';
import { CLIENTS } from './clients.js';

const [way, count] = process.argv.slice(2);

if (way === 'library') {
  const { run } = await import('../../../dist/index.js');
  const { summary } = await run({ files: ['.'], workers: 1 });
  if (summary.counts.passed !== Number(count)) throw new Error(JSON.stringify(summary.counts));
} else {
  const { open, step, close, stop } = await CLIENTS[way]('.');
  try {
    for (const order of oneTo(Number(count))) {
      await open(`${process.env.BENCH_SITE}/order/1`);
      for (const each of [...actionsOf(order).map(stepOf), { expect: { see: CONFIRMATION } }])
        await step(each);
      await close();
    }
  } finally {
    await stop();
  }
}
