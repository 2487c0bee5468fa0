import { expect, onTestFinished, test } from 'vitest';
import { BrowserPool, Recycler } from '../../dist/browser/launch/pool.js';
import { RequestLog } from '../../dist/browser/requests/request-log.js';
import { Redactor } from '../../dist/core/secrets/redactor.js';
import { until } from './desk.js';

test('a worn browser takes no more visits, and closes after its last', async () => {
  const host = new BrowserPool(
    { headed: false, browserPath: process.env.TASKRUN_BROWSER_PATH },
    new Recycler(2),
  );
  onTestFinished(() => host.close());
  const visit = () =>
    host.open({ options: {}, hosts: [], redactor: new Redactor(), requests: new RequestLog({ hosts: [] }) });
  const [first, second, third] = [await visit(), await visit(), await visit()];
  const [worn, fresh] = [second.context.browser(), third.context.browser()];
  expect(fresh).not.toBe(worn);

  await first.close();
  expect(await second.tab.page.evaluate('1 + 1')).toBe(2);
  await second.close();
  await until(() => !worn.isConnected());
  expect((await visit()).context.browser()).toBe(fresh);
});
