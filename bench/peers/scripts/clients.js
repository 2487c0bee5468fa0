// Each starts the service on a folder, and controls one page through it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { TASKRUN } from '../paths.js';

async function http(cwd) {
  const token = 'a-token-for-the-benchmark-only-0123';
  const env = { ...process.env, TASKRUN_TOKEN: token };
  const service = spawn(process.execPath, [TASKRUN, 'serve', '--port', '0'], { cwd, env });
  const [address] = /http:\/\/[\d.:]+/.exec(await once(service.stdout, 'data'));
  const call = async (method, path, body) => {
    const headers = { authorization: `Bearer ${token}` };
    const response = await fetch(address + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(text);
  };
  return {
    open: (url) => call('POST', '/pages', { url, alias: 'shop' }),
    step: (step) => call('POST', '/pages/shop/step', { step }),
    close: () => call('DELETE', '/pages/shop'),
    stop: () => service.kill(),
  };
}

async function mcp(cwd) {
  const { Client } = await import('@modelcontextprotocol/client');
  const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [TASKRUN, 'mcp'], cwd, env: process.env }),
  );
  const call = async (name, given) => {
    const { isError, content } = await client.callTool({ name, arguments: given });
    if (isError) throw new Error(JSON.stringify(content));
  };
  return {
    open: (url) => call('open_page', { url, alias: 'shop' }),
    step: (step) => call('step', { page: 'shop', step }),
    close: () => call('close_page', { page: 'shop' }),
    stop: () => client.close(),
  };
}

export const CLIENTS = { http, mcp };
