import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, vi } from 'vitest';
import { launch } from '../support/index.js';

export const TOKEN = 'test-token-4f9a1c';

/** Starts `taskrun serve` on a free port. `call` gives the JSON answer with its HTTP status as `http`. */
export async function service(
  cwd: string,
  args: string[] = [],
  env: Record<string, string | undefined> = {},
) {
  const running = launch(['serve', '--port', '0', ...args], { cwd, env: { TASKRUN_TOKEN: TOKEN, ...env } });
  await vi.waitFor(
    () => expect(running.output.stdout + running.output.stderr).toContain('token is in'),
    60_000,
  );
  const [url] = /http:\S+/.exec(running.output.stdout) as string[];

  const raw = (method: string, path: string, body?: string, headers: Record<string, string> = {}) =>
    new Promise<{ status?: number; body: string }>((resolve, reject) => {
      const all = { authorization: `Bearer ${TOKEN}`, ...headers };
      request(url, { method, path, headers: all }, async (response) =>
        resolve({ status: response.statusCode, body: await text(response) }),
      )
        .on('error', reject)
        .end(body);
    });
  const call = async (route: string, body?: object) => {
    const [method, path] = route.split(' ');
    const answer = await raw(method, path, body && JSON.stringify(body));
    return { http: answer.status, ...JSON.parse(answer.body) };
  };
  /** Opens a page, and gives a way to ask things of it. */
  const open = async (address?: string) => {
    const opened = await call('POST /pages', { url: address });
    expect(opened).toMatchObject({ ok: true });
    return (route: string, body?: object) => call(route.replace(/ |$/, ` /pages/${opened.page}`), body);
  };
  const run = (spec: string, vars?: object) => call('POST /runs', { spec, vars, wait: 55 });
  return { ...running, url, raw, call, open, run };
}

export const refused = (code: string, words = '') => ({
  ok: false,
  error: { code, message: expect.stringContaining(words) },
});
