// The routes that do not return JSON: screenshots, reports and event streams.
import { randomBytes } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { Readable } from 'node:stream';
import type { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import { lookup } from 'mrmime';
import { isInside } from '../../core/files/confinement.js';
import { statOf } from '../../spec/files.js';
import { ServiceError } from '../errors.js';
import type { Image } from '../operations/operation.js';
import type { Runs } from '../runs/runs.js';

const MAX_IMAGE_BYTES = 64 * 1024 * 1024;

/** The newest screenshots. They stay available after their pages close. */
export class ImageStore {
  private readonly kept = new Map<string, Image>();
  private size = 0;

  /** Returns the image's URL path. */
  keep(image: Image): string {
    for (const [name, { bytes }] of this.kept) {
      if (this.size + image.bytes.length <= MAX_IMAGE_BYTES) break;
      this.kept.delete(name);
      this.size -= bytes.length;
    }
    const name = `${randomBytes(12).toString('hex')}.${image.format}`;
    this.kept.set(name, image);
    this.size += image.bytes.length;
    return `/images/${name}`;
  }

  addTo(app: Hono): void {
    app.get('/images/:name', (c) => {
      const image = this.kept.get(c.req.param('name'));
      if (!image) throw new ServiceError('NOT_FOUND', 'There is no such image. Only the newest are kept.');
      return c.body(new Uint8Array(image.bytes), 200, { 'content-type': `image/${image.format}` });
    });
  }
}

export function addRunFiles(app: Hono, runs: Runs): void {
  app.get('/runs/:run/report/:path{.+}', (c) => {
    const { dir } = runs.get(c.req.param('run'));
    const file = dir && resolve(dir, c.req.param('path'));
    if (!file || !isInside(dir, file) || !statOf(file)?.isFile())
      throw new ServiceError(
        'NOT_FOUND',
        "The run's folder has no such file. Its report is written when it ends.",
      );
    return c.body(Readable.toWeb(createReadStream(file)) as ReadableStream, 200, {
      'content-type': lookup(file) ?? 'application/octet-stream',
      // A download is a site's own file, and must not run as this origin.
      'content-security-policy': 'sandbox allow-scripts',
      'x-content-type-options': 'nosniff',
    });
  });
  app.get('/runs/:run/report', (c) => c.redirect('report/index.html'));

  app.get('/runs/:run/events', async (c, next) => {
    if (!c.req.header('accept')?.includes('text/event-stream')) return next();
    const run = runs.get(c.req.param('run'));
    const cursor = c.req.header('last-event-id') ?? c.req.query('after') ?? '';
    const after = Math.max(0, Number.parseInt(cursor, 10) || 0);
    await run.events(after, 1);
    return streamSSE(c, async (stream) => {
      for await (const { value, next: id } of run.follow(after, c.req.raw.signal))
        await stream.writeSSE({ id: String(id), data: JSON.stringify(value) });
    });
  });
}
