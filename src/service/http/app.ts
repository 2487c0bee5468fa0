import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { isRecord, type JsonObject } from '../../core/json.js';
import { asServiceError, ServiceError } from '../errors.js';
import { MAX_BODY_BYTES } from '../limits.js';
import { OPERATIONS } from '../operations/index.js';
import { type Image, perform } from '../operations/operation.js';
import type { Run } from '../runs/run.js';
import type { Service } from '../service.js';
import { type Access, checkAccess } from './access.js';
import { addRunFiles, ImageStore } from './files.js';
import { addMcp } from './mcp-route.js';
import { openApiDocument } from './openapi.js';

async function bodyOf({ req }: Context): Promise<JsonObject> {
  const text = req.method === 'POST' ? await req.text() : '';
  try {
    const body = JSON.parse(text.replace(/^\uFEFF/, '').trim() || '{}');
    if (isRecord(body)) return body;
  } catch {
    // The parser's message would quote the body, which may hold a password.
  }
  throw new ServiceError('BAD_REQUEST', 'The body is not a JSON object.');
}

function refuseLargeBody(): never {
  throw new ServiceError('BODY_TOO_LARGE', `The body is over the limit of ${MAX_BODY_BYTES / 2 ** 20} MB.`);
}

/** `watch` wraps each request that has passed the access check. */
export function appFor(
  service: Service,
  access: Access,
  watch?: (work: () => Promise<void>) => Promise<void>,
): Hono {
  const [app, images] = [new Hono(), new ImageStore()];
  const baseOf = (request?: Request) =>
    access.publicUrl?.replace(/\/+$/, '') ?? (request ? new URL(request.url).origin : '');
  const reportAt = (base: string) => (run: Run) => run.dir && `${base}/runs/${run.id}/report/index.html`;

  app.onError((thrown, c) => {
    const { body, status } = asServiceError(thrown);
    // The rest of the body is not read, so the connection cannot be reused.
    if (status === 413) c.header('connection', 'close');
    if (status === 401) c.header('www-authenticate', 'Bearer');
    return c.json(body, status);
  });
  app.notFound((c) =>
    c.json(new ServiceError('NOT_FOUND', 'There is no such operation. /openapi.json lists them.').body, 404),
  );
  app.use(checkAccess(access), bodyLimit({ maxSize: MAX_BODY_BYTES, onError: refuseLargeBody }));
  if (watch) app.use((_, next) => watch(next));

  addMcp(app, service, (request) => reportAt(baseOf(request)));
  app.get('/openapi.json', (c) => c.json(openApiDocument(baseOf(c.req.raw), service.version)));
  images.addTo(app);
  addRunFiles(app, service.runs);
  for (const operation of OPERATIONS) {
    app.on(operation.method, operation.path.replace(/\{(\w+)\}/g, ':$1'), async (c) => {
      const base = baseOf(c.req.raw);
      const show = (image: Image) => ({ image: base + images.keep(image) });
      const args = { ...c.req.query(), ...(await bodyOf(c)), ...c.req.param() };
      return c.json(
        await perform(operation, args, { service, signal: c.req.raw.signal, show, reportOf: reportAt(base) }),
      );
    });
  }
  return app;
}
