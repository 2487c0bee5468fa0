// What a crawl needs besides its pages. It runs where tasks do, with the spec's browser options.
import { NO_BROWSER } from '../../browser/context/no-page.js';
import { filledIn } from '../../browser/launch/context-options.js';
import { BrowserPool } from '../../browser/launch/pool.js';
import { RequestLog } from '../../browser/requests/request-log.js';
import type { Crawl, Errand, ErrandResults } from '../../core/crawl.js';
import { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import { decodeUnicode } from '../../core/files/encoding.js';
import { Redactor } from '../../core/secrets/redactor.js';
import { clip } from '../../core/text.js';
import { SITEMAP_MS } from '../../core/waits/crawl.js';
import { toFailure } from '../../machine/step-record.js';
import { patternIn } from '../../steps/request-pattern.js';
import { mask } from '../secrets/mask-result.js';
import { scopeFor } from '../task/task-scope.js';
import type { Attempt, RunContext, Task } from '../task/types.js';
import { blankResult } from '../task/unrun-results.js';
import { cleanAddress } from './addresses.js';
import { fetchFile } from './fetch-file.js';
import { Seal } from './seal.js';
import { readSitemap } from './sitemap-file.js';
import { startOf } from './start.js';

/** What RFC 9309 asks a crawler to read at least. */
const MAX_ROBOTS_BYTES = 500 * 1024;

export async function runErrand(errand: Errand, crawl: Crawl, task: Task, run: RunContext): Promise<Attempt> {
  const redactor = new Redactor(run.secrets);
  try {
    return { result: blankResult(task), fetched: await perform(errand, crawl, task, run, redactor) };
  } catch (thrown) {
    const error = run.signal.aborted ? new TaskError('INTERRUPTED', 'The run was interrupted.') : thrown;
    if (!(error instanceof TaskError)) throw error;
    return { result: mask({ ...blankResult(task), error: toFailure(error) }, redactor) };
  }
}

async function perform(
  errand: Errand,
  crawl: Crawl,
  task: Task,
  run: RunContext,
  redactor: Redactor,
): Promise<ErrandResults[Errand['type']]> {
  const { spec } = task;
  const scope = scopeFor(task, run.settings, redactor);
  const seal = new Seal(task, run.settings);
  if (errand.type === 'start') {
    for (const pattern of crawl.match) patternIn(pattern, scope);
    const match = crawl.match.map((pattern) => seal.close(scope.text(pattern)));
    return { url: seal.close(startOf(crawl, spec, scope)), match };
  }

  const { hosts, limits } = spec;
  const url = seal.open(errand.url);
  // A person's browser has their login, and the service's keeps a run on its hosts.
  const source = run.browser instanceof BrowserPool && !run.settings.cdp ? NO_BROWSER : run.browser;
  const options = filledIn(spec.browser, scope, redactor);
  const browser = await source.open({ options, hosts, redactor, requests: new RequestLog(spec) });
  const deadline = new Deadline(
    Math.max(limits.step, errand.type === 'sitemap' ? SITEMAP_MS : 0),
    run.signal,
  );
  const fetching = fetchFile(url, { browser, deadline, hosts, staysOn: errand.hosts });
  const { status, bytes } = await fetching.finally(() => browser.close());

  // By RFC 9309, a refusal means that the site has no rules. A server in trouble may well have some.
  if (errand.type === 'robots' && status >= 400 && status < 500 && ![407, 408, 429].includes(status))
    return { text: '' };
  if (status >= 300) throw new TaskError('HTTP_ERROR', `${url} answered with HTTP ${status}.`);
  if (errand.type === 'robots') {
    const start = bytes.subarray(0, MAX_ROBOTS_BYTES);
    return { text: decodeUnicode(start) ?? start.toString() };
  }

  const { isIndex, entries } = readSitemap(bytes, url);
  const sitemap: ErrandResults['sitemap'] = { isIndex, urls: [], unusable: [] };
  for (const entry of entries) {
    const address = cleanAddress(URL.canParse(entry, url) ? new URL(entry, url).href : '');
    if (address) sitemap.urls.push(seal.close(address));
    else sitemap.unusable.push(clip(redactor.text(entry)));
  }
  return sitemap;
}
