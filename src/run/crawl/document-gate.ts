// Holds a Chromium tab's documents, so that a crawl can refuse one before it is asked for or downloaded.
import type { Page } from 'playwright';
import { DevTools } from '../../browser/chromium/devtools.js';

export interface Gatekeeper {
  mayRequest(url: string): Promise<boolean>;
  /** The headers' names are in lower case. */
  mayShow(status: number, headers: Record<string, string>): Promise<boolean>;
}

interface Gate {
  keeper?: Gatekeeper;
}

/** A page serves many tasks, and its gate is set up once. */
const gates = new WeakMap<Page, Gate>();

/** Undefined in Firefox and WebKit. */
export async function gateOf(page: Page): Promise<Gate | undefined> {
  if (gates.has(page)) return gates.get(page);
  const session = await DevTools.of(page)?.connect();
  if (!session) return undefined;
  const gate: Gate = {};
  const { frameTree } = await session.send('Page.getFrameTree');
  session.on('Fetch.requestPaused', async (paused) => {
    const { requestId, request, frameId, responseStatusCode: status, responseHeaders = [] } = paused;
    const keeper = frameId === frameTree.frame.id && !paused.responseErrorReason ? gate.keeper : undefined;
    const headers = Object.fromEntries(responseHeaders.map(({ name, value }) => [name.toLowerCase(), value]));
    const asking = status ? keeper?.mayShow(status, headers) : keeper?.mayRequest(request.url);
    const answer =
      (await asking?.catch(() => false)) === false
        ? session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' })
        : session.send('Fetch.continueRequest', { requestId });
    // The page may have closed meanwhile.
    answer.catch(() => {});
  });
  const stages = ['Request', 'Response'] as const;
  await session.send('Fetch.enable', {
    patterns: stages.map((requestStage) => ({ resourceType: 'Document', requestStage })),
  });
  gates.set(page, gate);
  return gate;
}
