// Receives the file that an action downloads, in whichever way the site delivers it.

import { readFile, stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import type { Download, Page, Response } from 'playwright';
import { withoutFragment } from '../../core/addresses.js';
import { type Deadline, raced, TIMED_OUT } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { clip, quoted } from '../../core/text.js';
import { MIN_RESULT_MS } from '../../core/waits/steps.js';
import { asCrash, reasonOf } from '../page/errors.js';
import { unlessFrozen } from '../page/injected-script.js';
import type { Tab } from './tab.js';
import type { Tabs } from './tabs.js';

const LARGEST_MB = 200;
/** What a browser shows in a tab, and a person would save from there. */
const SHOWN_FILE = /^(application\/(pdf|json)|text\/plain|image\/)/;

export interface Received {
  name: string;
  content: Buffer;
}

/** Performs `trigger` once, and waits for its file. The steps after it go on in the page that it started from. */
export async function receiveFile(
  tabs: Tabs,
  deadline: Deadline,
  trigger: () => Promise<void>,
): Promise<Received> {
  const start = tabs.current;
  const [before, loaded] = [tabs.all, start.navigation.loaded];
  const involved = () => [start, ...tabs.all.filter((tab) => !before.includes(tab))];
  const hasMoved = (tab: Tab) => tab !== start || tab.navigation.loaded !== loaded;
  const context = start.page.context();
  const downloads: Download[] = [];
  const responses = new Map<string, Response>();
  const onDownload = (download: Download) => downloads.push(download);
  const onResponse = (response: Response) => responses.set(response.url(), response);
  const watch = (page: Page) => page.on('download', onDownload);
  watch(start.page).on('popup', watch);
  context.on('response', onResponse);
  try {
    await trigger();
    do {
      if (downloads[0]) return await saved(downloads[0], deadline);
      for (const tab of involved().filter(hasMoved)) {
        const errorPage = tab.navigation.errorPage({ allowRefusal: false });
        if (errorPage) throw errorPage;
        const file = await shownIn(tab, start, responses, deadline);
        if (!file) continue;
        if (tab === start) await tab.navigate(deadline, (options) => tab.page.goBack(options));
        else await tabs.close(tab);
        return file;
      }
    } while (await deadline.poll());
    const reached = involved().findLast(hasMoved)?.page.url();
    const instead = reached ? ` The click led to the page ${clip(reached)} instead.` : '';
    throw new TaskError('ACTION_FAILED', `No download began within ${deadline}.${instead}`);
  } finally {
    start.page.off('download', onDownload).off('popup', watch);
    context.off('response', onResponse);
  }
}

const tooSlow = (name: string, deadline: Deadline) =>
  new TaskError('TIMEOUT', `${quoted(name)} did not finish downloading within ${deadline}. Raise "timeout".`);

async function saved(download: Download, deadline: Deadline): Promise<Received> {
  const name = download.suggestedFilename();
  const failure = await raced(download.failure(), Math.max(deadline.left, MIN_RESULT_MS), deadline.signal);
  if (failure === TIMED_OUT) {
    download.cancel().catch(() => {});
    throw tooSlow(name, deadline);
  }
  if (failure)
    throw new TaskError(
      'ACTION_FAILED',
      `${quoted(name)} was not downloaded: the site refused it or closed the connection.`,
    );
  const path = await download.path();
  if ((await stat(path)).size > LARGEST_MB * 2 ** 20)
    throw new TaskError('ACTION_FAILED', `${quoted(name)} is over the limit of ${LARGEST_MB} MB.`);
  return { name, content: await readFile(path) };
}

/** The file that a tab shows, if it shows one. */
async function shownIn(
  tab: Tab,
  opener: Tab,
  responses: Map<string, Response>,
  deadline: Deadline,
): Promise<Received | undefined> {
  const url = withoutFragment(tab.page.url());
  if (url.startsWith('blob:')) return blobAt(url, opener, deadline);
  const response = responses.get(url);
  const { 'content-type': type = '', 'content-disposition': disposition = '' } = response?.headers() ?? {};
  if (!response || !SHOWN_FILE.test(type)) return undefined;
  const isPdf = type.includes('pdf');
  const name = nameOf(url, disposition, isPdf ? '.pdf' : '');
  const reading = isPdf ? pdfBehind(response, opener) : response.body();
  const content = await raced(reading, Math.max(deadline.left, MIN_RESULT_MS), deadline.signal).catch(
    (error) => {
      if (error instanceof TaskError) throw error;
      throw (
        asCrash(error) ??
        new TaskError('ACTION_FAILED', `Could not read ${quoted(name)}: ${reasonOf(error)}.`)
      );
    },
  );
  if (content !== TIMED_OUT) return { name, content };
  throw tooSlow(name, deadline);
}

/** A browser's PDF viewer keeps the file to itself, so it is asked for again. */
async function pdfBehind(response: Response, { page }: Tab): Promise<Buffer> {
  if (response.request().method() !== 'GET')
    throw new Error('it answers a form and opened in the PDF viewer, and the form is not sent twice');
  return (await page.request.get(response.url())).body();
}

/** A file that the page made itself. */
async function blobAt(url: string, { page }: Tab, deadline: Deadline): Promise<Received> {
  const reading = page.evaluate(async (address) => {
    const blob = await (await fetch(address)).blob();
    return { type: blob.type, bytes: new Uint8Array(await blob.arrayBuffer()) };
  }, url);
  const blob = await unlessFrozen(
    reading.catch(() => undefined),
    deadline,
  );
  if (!blob)
    throw new TaskError(
      'ACTION_FAILED',
      'The page created a file and showed it, but released it before it could be read.',
    );
  return { name: blob.type.includes('pdf') ? 'download.pdf' : 'download', content: Buffer.from(blob.bytes) };
}

function nameOf(url: string, disposition: string, ending: string): string {
  const stated = /filename\*?=(?:utf-8'')?"?([^";]+)/i.exec(disposition)?.[1];
  const name = unescapeUrl(stated ?? posix.basename(new URL(url).pathname)) || 'download';
  return name.toLowerCase().endsWith(ending) ? name : name + ending;
}
