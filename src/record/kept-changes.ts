// Finds out which changes a reload would still show, in a tab of its own that may not write.

import type { BrowserContext } from 'playwright';
import { type BrowserRequest, UserBrowser } from '../browser/context/user-browser.js';
import { RequestLog } from '../browser/requests/request-log.js';
import type { Tab } from '../browser/tabs/tab.js';
import type { Deadline } from '../core/deadline.js';
import type { JsonObject } from '../core/json.js';
import type { View } from '../core/recording.js';
import type { LoggedRequest } from '../core/requests/log.js';
import { isWrite } from '../core/requests/read-or-write.js';
import { hasPhrase } from '../core/text.js';
import { LATE_CONTENT_MS } from '../core/waits/recording.js';
import { findNow } from '../locate/find-element.js';
import type { Proposal } from './proposal.js';
import { written } from './spec-text.js';

async function checksOn(tab: Tab, { appeared, gone, filled }: Proposal, final: View, deadline: Deadline) {
  const text = await tab.text(deadline);
  const lines = new Set(text.split('\n'));
  // A login page, or one that has lost its state, lacks everything.
  const isSamePage = final.lines.filter((line) => lines.has(line)).length > final.lines.length / 2;
  const checks: JsonObject[] = [
    ...appeared.filter((see) => hasPhrase(text, see)).map((see) => ({ see })),
    ...gone.filter((notSee) => isSamePage && !hasPhrase(text, notSee)).map((notSee) => ({ notSee })),
  ];
  for (const { verb, target = [], options } of checks.length > 0 ? [] : filled) {
    const equals = String(options?.with);
    if (verb !== 'fill' || equals === '') continue;
    const { found } = await findNow({ tab, target: target.slice(0, 1), intent: 'read', deadline });
    if ((await found?.elements[0].call(deadline, 'value')) === equals)
      checks.push({ element: written(target), equals });
  }
  return checks;
}

export async function keptChanges(
  proposal: Proposal,
  final: View,
  { context, request, deadline }: { context: BrowserContext; request: BrowserRequest; deadline: Deadline },
): Promise<JsonObject[]> {
  const browser = await UserBrowser.beside(context, { ...request, requests: new RequestLog(request) });
  const { tab } = browser;
  try {
    await tab.page.route('**', (route, sent) => {
      const line = {
        method: sent.method(),
        sent: sent.postData() ?? '',
        sentType: sent.headers()['content-type'],
      };
      return (isWrite(line as LoggedRequest) ? route.abort() : route.fallback()).catch(() => {});
    });
    await tab.navigate(deadline, (options) => tab.page.goto(final.url, options));
    // The page may look settled just before its data comes.
    await tab.settler.beforeRead(deadline);
    const patience = deadline.within(LATE_CONTENT_MS);
    while ((await checksOn(tab, proposal, final, deadline)).length === 0 && (await patience.poll()));
    await tab.settler.beforeRead(deadline);
    return await checksOn(tab, proposal, final, deadline);
  } finally {
    await browser.close();
  }
}
