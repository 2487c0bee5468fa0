// Holds a tab's documents, so that a crawl can refuse one before it is asked for or downloaded.
import type { CDPSession, Page, Request } from 'playwright';
import { DevTools } from '../../browser/chromium/devtools.js';
import { Redirects } from '../../browser/firefox/redirects.js';
import { frameOf } from '../../browser/requests/recorder.js';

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

/** In WebKit and Playwright's own Firefox, the gate holds nothing. */
export async function gateOf(page: Page): Promise<Gate> {
  const known = gates.get(page);
  if (known) return known;
  const session = await DevTools.of(page)?.connect();
  const redirects = Redirects.of(page.context().browser());
  const gate: Gate = {};
  if (session) await holdInChromium(session, gate);
  else watchResponses(page, gate);
  if (redirects) await holdInFirefox(page, redirects, gate);
  gates.set(page, gate);
  return gate;
}

const isDocumentOf = (page: Page, request: Request) =>
  request.isNavigationRequest() && frameOf(request) === page.mainFrame();

function watchResponses(page: Page, gate: Gate): void {
  page.on('response', (response) => {
    if (isDocumentOf(page, response.request()))
      gate.keeper?.mayShow(response.status(), response.headers()).catch(() => {});
  });
}

async function holdInFirefox(page: Page, redirects: Redirects, gate: Gate): Promise<void> {
  const mayRequest = async (url: string) => (await gate.keeper?.mayRequest(url).catch(() => false)) !== false;
  await page.route('**', async (route, request) => {
    const isDocument = isDocumentOf(page, request);
    if (isDocument) redirects.follow(request.url(), mayRequest);
    const isRefused = isDocument && !(await mayRequest(request.url()));
    // The page may have closed meanwhile.
    await (isRefused ? route.abort('aborted') : route.fallback()).catch(() => {});
  });
}

async function holdInChromium(session: CDPSession, gate: Gate): Promise<void> {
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
}
