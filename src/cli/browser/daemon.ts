// The service behind `taskrun browser`. It tells its parent whether it started, and exits when idle.
import { rmSync } from 'node:fs';
import type { HttpBindings } from '@hono/node-server';
import { messageOf } from '../../core/errors.js';
import { writePrivateText } from '../../core/files/private-files.js';
import { newToken } from '../../service/http/access.js';
import { appFor } from '../../service/http/app.js';
import { listen } from '../../service/http/listen.js';
import { type ServiceFlags, startService } from '../service-options.js';
import { readState, STATE_FILE, STATE_VERSION, type State } from './state.js';

const HOST = '127.0.0.1';

async function serve(flags: ServiceFlags): Promise<void> {
  const service = await startService('.', flags);
  let closing: Promise<void> | undefined;
  const close = () => {
    if (readState()?.pid === process.pid) rmSync(STATE_FILE, { force: true });
    closing ??= service.close();
    return closing;
  };
  const end = () => close().finally(() => process.exit());

  let activeRequests = 0;
  const idle = setTimeout(
    () => (activeRequests > 0 || service.runs.running.length > 0 ? idle.refresh() : end()),
    flags.idle,
  );
  const token = newToken();
  const app = appFor(service, { token, host: HOST }, async (work) => {
    activeRequests++;
    await work().finally(() => activeRequests--);
    idle.refresh();
  });
  app.post('/stop', async (c) => {
    await close();
    (c.env as HttpBindings).outgoing.once('close', end);
    return c.json({ ok: true });
  });
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, end);

  const { url } = await listen(app, HOST, 0);
  const state: State = { version: STATE_VERSION, pid: process.pid, url, token };
  await writePrivateText(STATE_FILE, JSON.stringify(state));
}

await serve(JSON.parse(process.argv[2] ?? '{}')).then(
  () => process.send?.({}, () => {}),
  (error) => process.send?.({ error: messageOf(error) }, () => process.exit(1)),
);
