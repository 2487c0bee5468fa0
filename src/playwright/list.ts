// Lists specs in a child process: Playwright collects tests synchronously, and specs load asynchronously.

import { json } from 'node:stream/consumers';
import { messageOf } from '../core/errors.js';
import type { Spec } from '../core/spec.js';
import { mayAct } from '../machine/compile.js';
import { load, rowsOf } from './load.js';
import type { Listing, Selection } from './options.js';

/** A project's `retries` must not place an order twice. */
function retriesOf(spec: Spec): number | undefined {
  const { repeatable, retries } = spec.pacing;
  // Playwright cannot be told to retry only when a check holds.
  if (retries.max > 0 && (repeatable || !retries.when)) return retries.max;

  return repeatable || !mayAct(spec) ? undefined : 0;
}

async function listingOf(spec: Spec): Promise<Listing> {
  const { file, path, name, tags, pacing } = spec;
  const isPaced = pacing.interval !== undefined || pacing.concurrency !== undefined;
  const rows = (await rowsOf(spec, console.error))?.length;
  return { file, path, name, tags, isPaced, rows, retries: retriesOf(spec) };
}

try {
  const { specs } = await load({ ...((await json(process.stdin)) as Selection), purpose: 'inspect' });
  console.log(JSON.stringify(await Promise.all(specs.map(listingOf))));
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
