import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, test } from 'vitest';
import { startDemoSite } from '../../dist/demo/index.js';
import { descendantsOf, survivorsOf } from '../cli/processes.js';
import { afterFile } from '../support/cleanup.js';
import { MAIN } from '../support/command.js';
import { project, taskrun } from '../support/index.js';
import { refused, service, TOKEN } from './support.js';

const demo = await startDemoSite(0);
afterFile(demo.close);

const files = {
  'taskrun.config.yaml': `baseUrl: ${demo.url}`,
  'shop/find.yaml': `goal: Find a product.
url: /shop
vars: { product: Oolong }
steps: [{ fill: Search, with: "\${vars.product}" }]
extract: { found: { from: .name, all: true, optional: true } }
accept: { field: found, count: 1 }`,
};

const TRANSPORTS = {
  stdio(cwd: string) {
    const env = Object.fromEntries(
      Object.entries(process.env).filter(([name]) => !/^(OPENAI_|TASKRUN_(?!BROWSER))/.test(name)),
    );
    return new StdioClientTransport({ command: process.execPath, args: [MAIN, 'mcp'], cwd, env });
  },
  async http(cwd: string) {
    const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
    return new StreamableHTTPClientTransport(new URL('/mcp', (await service(cwd)).url), { requestInit });
  },
};

test.each(['stdio', 'http'])(
  'over %s, a flow on the demo site is saved as a spec that passes',
  async (kind) => {
    const cwd = project(files);
    const [client, transport] = [new Client({ name: 'test', version: '1' }), await TRANSPORTS[kind](cwd)];
    await client.connect(transport);
    afterFile(() => client.close());
    const use = async (name: string, args: object) => {
      const { content, isError } = await client.callTool({ name, arguments: args });
      return { isError, image: content[1], ...JSON.parse(content[0].text) };
    };
    const must = async (name: string, args: object) => {
      const answer = await use(name, { page: 'shop', ...args });
      expect(answer.error).toBeUndefined();
      return answer;
    };

    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['click', 'drag', 'extract', 'validate', 'run']),
    );
    expect(tools.find(({ name }) => name === 'spec_shop_find').inputSchema.properties).toEqual({
      product: { type: 'string', description: 'Default: Oolong' },
    });

    await use('open_page', { url: '/shop', alias: 'shop' });
    const { digest } = await must('digest', { about: 'add the clay teapot to the cart' });
    const [, number] = /\[(\d+)\] button "Add to cart".*Clay teapot/.exec(digest) ?? [];
    await must('click', { number: Number(number), expect: { element: '#cart-size', equals: 1 } });
    await must('click', { click: 'Cart' });
    await must('fill', { fill: 'Full name', with: 'Lin Mei' });
    await must('fill', { fill: 'Address', with: '8 West Lake Road' });
    await must('click', { click: { role: 'button', name: 'Place order' } });
    expect((await must('screenshot', {})).image).toMatchObject({ type: 'image', mimeType: 'image/jpeg' });
    await must('save', {
      file: 'order.yaml',
      accept: [{ see: 'Thank you for your order' }, { see: 'Clay teapot' }],
    });

    const replay = await taskrun(['order.yaml'], { cwd });
    expect(replay.code, replay.stdout + replay.stderr).toBe(0);
    expect(await use('spec_shop_find', { product: 'Clay teapot' })).toMatchObject({
      isError: false,
      status: 'passed',
      data: { found: ['Clay teapot'] },
    });
    expect(await use('spec_shop_find', { product: 'tea' })).toMatchObject({
      isError: true,
      status: 'failed',
    });
    expect(await use('validate', { yaml: 'url: /shop\nsteps: [{ clik: Cart }]' })).toMatchObject({
      isError: true,
      ...refused('INVALID_SPEC', 'click'),
    });

    if (kind !== 'stdio') return;
    const processes = descendantsOf(transport.pid);
    await client.close();
    await expect.poll(() => survivorsOf(processes), { timeout: 15_000 }).toEqual([]);
  },
  120_000,
);

test('vars of any name are inputs that clients take, and reach the spec', async () => {
  const long = 'n'.repeat(70);
  const cwd = project({
    't.yaml': `url: ${demo.url}/shop?a=\${vars.城市}&b=\${vars.商品}&c=\${vars.größe}
vars: { 城市: x, 商品: x, größe: x, ${long}: x }
accept: { url: /shop?a=0&b=1&c=2 }`,
  });
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(TRANSPORTS.stdio(cwd));
  afterFile(() => client.close());
  const { properties } = (await client.listTools()).tools.find(({ name }) => name === 'spec_t').inputSchema;
  const names = Object.keys(properties);
  expect(names).toEqual(Array(4).fill(expect.stringMatching(/^[\w-]{1,64}$/)));
  expect(properties[names[0]].description).toContain('城市');
  const given = Object.fromEntries(names.map((name, index) => [name, String(index)]));
  const call = async (name: string, args: object) =>
    JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
  let answer = await call('spec_t', given);
  while (answer.status === 'running') answer = await call('get_run', { run: answer.run });
  expect(answer.status).toBe('passed');
});
