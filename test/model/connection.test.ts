import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import timers from 'undici/lib/util/timers.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { addressOf } from '../../src/model/address.js';
import { proxyFor } from '../../src/model/proxy.js';
import { startStandInModel, yes } from '../support/stand-in-model.js';
import { QUOTE, startRun } from './support.js';

test.each([
  ['https://a.test/v1/', 'https://a.test/v1/chat/completions'],
  ['https://a.test/v1/chat/completions', 'https://a.test/v1/chat/completions'],
  ['https://a.openai.azure.com/', 'https://a.openai.azure.com/openai/v1/chat/completions'],
  [
    'https://a.test/openai/deployments/d',
    'https://a.test/openai/deployments/d/chat/completions?api-version=2024-10-21',
  ],
])('%s', (baseUrl, address) => {
  expect(addressOf({ baseUrl }, 'chat/completions').url.href).toBe(address);
});

test.each(['', '/chat/completions'])("an Azure deployment's address%s keeps its query", async (route) => {
  const azure = await startStandInModel(yes(QUOTE));
  onTestFinished(azure.close);
  const baseUrl = new URL(`/openai/deployments/d${route}?api-version=2025-01-01`, azure.settings.baseUrl)
    .href;
  await (await startRun([], { baseUrl })).ask();
  const [{ url, headers }] = azure.requests;
  expect(url).toBe('/openai/deployments/d/chat/completions?api-version=2025-01-01');
  expect([headers['api-key'], headers.authorization]).toEqual([azure.settings.apiKey, undefined]);
});

test.each([
  ['https://api.a.test', '', true],
  ['http://api.a.test', '', false],
  ['https://localhost:8000', '', false],
  ['https://[::1]', '', false],
  ['https://api.a.test', 'b.test, .A.test', false],
  ['https://api.aa.test', 'a.test', true],
  ['https://api.a.test', 'a.test:8443', true],
  ['https://10.1.2.3', '10.0.0.0/8', false],
  ['https://api.a.test', '*', false],
])('%s with NO_PROXY=%s goes through HTTPS_PROXY: %s', (address, NO_PROXY, isProxied) => {
  const proxy = proxyFor(new URL(address), { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY });
  expect(proxy).toBe(isProxied ? 'http://proxy.test:3128' : undefined);
});

test('requests go through the proxy, with its password, which no error shows', async () => {
  const model = await startStandInModel(yes(QUOTE));
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url, headers }, socket) => {
    tunnels.push([url, headers['proxy-authorization']]);
    if (url.endsWith(':443')) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(Number(new URL(model.settings.baseUrl).port), '127.0.0.1')).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    proxy.close();
    await model.close();
  });
  for (const name of ['http_proxy', 'https_proxy'])
    vi.stubEnv(name, `http://ann:hunter22@127.0.0.1:${proxy.address().port}`);
  vi.stubEnv('no_proxy', 'other.test');

  expect(await (await startRun([], { baseUrl: 'http://model.test:81/v1' })).ask()).toMatchObject({
    answer: 'yes',
  });
  const secure = await startRun([], { baseUrl: 'https://model.test/v1' });
  const { message } = await secure
    .ask({}, secure.task({ limits: { modelCalls: 1 } }))
    .catch((error) => error);
  expect(message).toMatch(/through the proxy 127.*403/);
  expect(message).not.toContain('hunter22');
  const password = `Basic ${btoa('ann:hunter22')}`;
  expect(tunnels).toEqual([
    ['model.test:81', password],
    ['model.test:443', password],
  ]);
});

test('a reply may take more than five minutes', async () => {
  const late = async (response, request) => {
    // Moves the HTTP client's own clock. The first tick only starts its timers.
    for (const ms of [1000, 400_000]) timers.tick(ms);
    await new Promise(setImmediate);
    await yes(QUOTE)(response, request);
  };
  const { ask, calls } = await startRun([late], { timeout: 600_000 });
  await ask();
  expect(calls.map(({ trouble }) => trouble)).toEqual([undefined]);
});
