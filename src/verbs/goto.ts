import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Tab } from '../browser/tabs/tab.js';
import { isWebOrFile, withoutFragment } from '../core/addresses.js';
import { TaskError } from '../core/errors.js';
import { whyNotOpen } from '../core/files/confinement.js';
import { integer, optional, refine, required, text } from '../core/shape.js';
import { isBlank, quoted } from '../core/text.js';
import { renderAddress } from '../core/values/render.js';
import type { Template } from '../core/values/template.js';
import { parseTemplate } from '../core/values/template.js';
import type { PageContext, StepContext } from '../steps/context.js';
import { defineStep } from '../steps/definition.js';

const SCHEMES = ['http:', 'https:', 'file:', 'about:', 'data:'];

const address = refine(text, (written) =>
  /^(localhost|www\.[\w.-]+|[\d.]+\.\d+|[\w-]+(\.[\w-]+)*\.(com|org|net|io|cn|dev))(:\d+)?(\/|$)/i.test(
    written,
  )
    ? `This looks like a site with no scheme. Write https://${written} or http://${written}.`
    : undefined,
);

export function underBaseUrl(baseUrl: string, path: string): string {
  return `${baseUrl.replace(/\/+$/, '')}/${path.replace(/^\/+/, '')}`;
}

/** A relative address goes under `baseUrl`, else on the site that the tab is at, else beside the spec's file. */
function resolve(written: string, { spec, step }: StepContext, here: string): string {
  // One that starts like a whole URL and is not one is refused by the caller.
  if (URL.canParse(written) || /^https?:\/\//i.test(written)) return written;
  if (spec.baseUrl) return underBaseUrl(spec.baseUrl, written);
  // A position's path is from the run's working folder, which a program may have set apart from its own.
  const file = pathToFileURL(join(dirname(spec.file), relative(dirname(spec.path), step.at.file))).href;
  if (/^https?:/.test(here) || (here.startsWith('file:') && /^[?#]/.test(written)))
    return new URL(written, here).href;
  return new URL(written.replace(/^\/+/, ''), file).href;
}

/** A tab whose page failed to load, or was cut off, shows a page of the browser's own. */
function addressOf({ page, navigation }: Tab): string {
  return isWebOrFile(page.url()) ? page.url() : (navigation.sentTo ?? page.url());
}

export function destination(
  template: Template,
  context: StepContext,
  here = addressOf(context.browser.tab),
): string {
  const written = renderAddress(template, context.scope).trim();
  const url = isBlank(written) ? '' : resolve(written, context, here);
  const scheme = URL.canParse(url) ? new URL(url).protocol : '';
  const refusal = scheme && whyNotOpen(context.spec.confinement, template, new URL(url).href);
  if (refusal) throw new TaskError('NOT_ALLOWED', refusal);
  // An address that a page supplied must not open this machine's files.
  const [start] = parseTemplate(template);
  const source = context.spec.rows?.source;
  const roots = source?.kind === 'result' && !source.isLocal ? ['data', 'item', 'row'] : ['data', 'item'];
  const isFromPage = typeof start === 'object' && context.scope.isFromPage(`\${${start.name}}`, roots);
  const mayLeaveWeb = !isFromPage || context.browser.tab.page.url().startsWith('file:');
  if (SCHEMES.includes(scheme) && (mayLeaveWeb || scheme.startsWith('http'))) return url;
  throw new TaskError('BAD_VALUE', `${quoted(written)} is not a web address.`);
}

/** The old page is not told of the new address, or it would start on that route before it goes. */
async function loadAgain(url: string, { browser: { tab }, deadline }: PageContext): Promise<void> {
  if (tab.navigation.loaded.isFormResponse) {
    // Reloading would send the form again.
    await tab.navigate(deadline, (options) => tab.page.goto('about:blank', options));
    return tab.navigate(deadline, (options) => tab.page.goto(url, options));
  }
  await tab.call(deadline, 'setAddress', url);
  await tab.navigate(deadline, (options) => tab.page.reload(options));
}

export async function loadPage(url: string, context: PageContext, status?: number): Promise<void> {
  const { tab } = context.browser;
  tab.navigation.sentTo = url;
  // The browser would only move within the page when nothing but the part after # differs.
  if (
    url.includes('#') &&
    withoutFragment(new URL(url).href) === withoutFragment(new URL(tab.page.url()).href)
  )
    await loadAgain(url, context);
  else await tab.navigate(context.deadline, (options) => tab.page.goto(url, options));

  const { loaded } = tab.navigation;
  loaded.expected = status !== undefined && loaded.status === status;
  const errorPage = tab.navigation.errorPage({ allowRefusal: false });
  if (errorPage && url.startsWith('file:')) {
    throw new TaskError(
      'UNREACHABLE',
      `There is no file at ${decodeURI(url)}. For a site, write its whole address or set baseUrl in taskrun.config.yaml.`,
    );
  }
  if (errorPage) throw errorPage;
  if (status !== undefined && !loaded.expected) {
    throw new TaskError('HTTP_ERROR', `${url} answered with HTTP ${loaded.status}, not ${status}.`);
  }
}

export const goto = defineStep({
  key: 'goto',
  example: 'goto: /orders',
  fields: {
    goto: required(address, 'Open an address. An error status fails the step.'),
    status: optional(
      integer(100),
      'The HTTP status that the page must have. Use it when you expect an error page.',
    ),
  },
  effect: 'acts',
  isReadOnly: true,
  allowsPageReuse: true,
  navigates: true,
  address: (args) => args.goto,
  leavesPage: () => true,
  label: (args) => `goto ${args.goto}`,
  async act(args, context) {
    const url = destination(args.goto, context);
    const { users, visit } = context.task;
    const load = () => loadPage(url, context, args.status);
    if (!visit?.awaits(url)) return void (await users.openPage(url, context, load));
    await users.openPage(url, context, () => visit.load(context, load));
    return () => visit.arrive(context);
  },
  plan: {
    help: 'open the address "text", from the task or a search',
    rank: 9,
    text: 'address',
    args: (_, goto) => ({ goto }),
  },
});
