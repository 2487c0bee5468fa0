// Usage: node interface-orders.js library|http|mcp COUNT
// Places the orders as a program that calls taskrun would. Starting the service is part of the time.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { oneTo } from '../numbers.js';
import { TASKRUN } from '../paths.js';
import { actionsOf, CONFIRMATION, stepOf } from '../site/order.js';

const [way, count] = process.argv.slice(2);

async function placeOrders({ open, step, close }) {
  for (const order of oneTo(Number(count))) {
    await open(`${process.env.BENCH_SITE}/order/1`);
    for (const each of [...actionsOf(order).map(stepOf), { expect: { see: CONFIRMATION } }]) await step(each);
    await close();
  }
}

async function library() {
  const { run } = await import('../../../dist/index.js');
  const { summary } = await run({ files: ['.'], workers: 1 });
  if (summary.counts.passed !== Number(count)) throw new Error(JSON.stringify(summary.counts));
}

async function http() {
  const token = 'a-token-for-the-benchmark-only-0123';
  const env = { ...process.env, TASKRUN_TOKEN: token };
  const service = spawn(process.execPath, [TASKRUN, 'serve', '--port', '0'], { env });
  const [address] = /http:\/\/[\d.:]+/.exec(await once(service.stdout, 'data'));
  const call = async (method, path, body) => {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(address + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(text);
  };
  await placeOrders({
    open: (url) => call('POST', '/pages', { url, alias: 'shop' }),
    step: (step) => call('POST', '/pages/shop/step', { step }),
    close: () => call('DELETE', '/pages/shop'),
  }).finally(() => service.kill());
}

async function mcp() {
  const { Client } = await import('@modelcontextprotocol/client');
  const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [TASKRUN, 'mcp'], env: process.env }),
  );
  const call = async (name, given) => {
    const { isError, content } = await client.callTool({ name, arguments: given });
    if (isError) throw new Error(JSON.stringify(content));
  };
  await placeOrders({
    open: (url) => call('open_page', { url, alias: 'shop' }),
    step: (step) => call('step', { page: 'shop', step }),
    close: () => call('close_page', { page: 'shop' }),
  }).finally(() => client.close());
}

await { library, http, mcp }[way]();
