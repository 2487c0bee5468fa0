// Reads responses before the page gets them. Afterwards, a page that moves on takes their bodies with it.
import type { Page } from 'playwright';
import { isUnstreamed } from '../../core/requests/error-in-body.js';
import { LARGEST_BODY_MB } from '../../core/requests/saved-body.js';
import { isChromium } from './devtools.js';

/** Returns a function that ends it. In other browsers it does nothing. */
export async function keepBodies(
  page: Page,
  isWanted: (method: string, url: string) => boolean,
  keep: (request: { method: string; url: string; postData?: string }, body: Buffer) => void,
): Promise<() => Promise<void>> {
  if (!isChromium(page.context())) return async () => {};
  const session = await page.context().newCDPSession(page);
  session.on('Fetch.requestPaused', async ({ requestId, request, responseHeaders = [] }) => {
    const header = (wanted: string) =>
      responseHeaders.find(({ name }) => name.toLowerCase() === wanted)?.value;
    const length = header('content-length');
    const isWhole =
      isUnstreamed(header('content-type') ?? '', length !== undefined) &&
      Number(length ?? 0) <= LARGEST_BODY_MB * 2 ** 20;
    // A redirect has no body, and the page may have closed.
    const reply =
      isWanted(request.method, request.url) &&
      isWhole &&
      (await session.send('Fetch.getResponseBody', { requestId }).catch(() => undefined));
    if (reply) keep(request, Buffer.from(reply.body, reply.base64Encoded ? 'base64' : 'utf8'));
    await session.send('Fetch.continueRequest', { requestId }).catch(() => {});
  });
  const patterns = (['Fetch', 'XHR'] as const).map((resourceType) => ({
    resourceType,
    requestStage: 'Response' as const,
  }));
  await session.send('Fetch.enable', { patterns });
  return () => session.detach().catch(() => {});
}
