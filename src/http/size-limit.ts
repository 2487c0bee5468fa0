// Playwright reads a whole response into memory, however long it is.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { ClientRequest, IncomingMessage } from 'node:http';
import { LARGEST_BODY_MB } from '../core/requests/saved-body.js';

const CHANNEL = 'http.client.response.finish';
export const LARGEST_BODY = LARGEST_BODY_MB * 2 ** 20;

/** Cuts the response from `url` off once it passes the limit, and then gives undefined. */
export async function withinSizeLimit<T>(url: URL, send: () => Promise<T>): Promise<T | undefined> {
  let isCut = false;
  const onResponse = (message: unknown) => {
    const { request, response } = message as { request: ClientRequest; response: IncomingMessage };
    if (request.getHeader('host') !== url.host || !request.path.endsWith(url.pathname + url.search)) return;
    const { socket } = response;
    const start = socket.bytesRead;
    const onData = () => {
      isCut ||= socket.bytesRead - start > LARGEST_BODY;
      if (isCut) socket.destroy();
    };
    socket.on('data', onData);
    response.once('close', () => socket.off('data', onData));
  };
  subscribe(CHANNEL, onResponse);
  try {
    return await send();
  } catch (error) {
    if (isCut) return undefined;
    throw error;
  } finally {
    unsubscribe(CHANNEL, onResponse);
  }
}
