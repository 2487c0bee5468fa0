import { unlessFrozen } from '../../browser/page/injected-script.js';
import type { Tab } from '../../browser/tabs/tab.js';
import type { Deadline } from '../../core/deadline.js';
import { fromText } from '../pages/load-step.js';
import type { LivePage } from '../pages/page.js';
import { type SaveOptions, saveSpec } from '../pages/save.js';
import {
  type CallContext,
  type Image,
  type Operation,
  operation,
  type Parameter,
  text,
} from './operation.js';

const MAX_TEXT_LENGTH = 1_000_000;

type SettledPage = { page: LivePage; tab: Tab; deadline: Deadline };

type Reader<Args> = Pick<Operation, 'name' | 'description' | 'path'> & {
  parameters?: Record<string, Parameter>;
  read(args: Args, where: SettledPage, call: CallContext): Promise<object>;
};

/** An operation that only reads the settled page. */
function reader<Args>({ path, read, ...named }: Reader<Args>): Operation {
  return operation<Args & { page: string }>({
    ...named,
    method: 'get',
    path: `/pages/{page}${path}`,
    perform(args, call) {
      const page = call.service.pages.get(args.page);
      return page.enqueue(call.signal, () =>
        page.readSettled((tab, deadline) => read(args, { page, tab, deadline }, call)),
      );
    },
  });
}

/** A long page comes in parts. */
function pagedReader(
  name: string,
  description: string,
  read: (tab: Tab, deadline: Deadline) => Promise<string>,
) {
  return reader<{ from: number; limit: number }>({
    name,
    description: `${description} If there is more, "next" is the "from" to go on with.`,
    path: `/${name}`,
    parameters: {
      from: { type: 'integer', minimum: 0, default: 0, description: 'The first character to give.' },
      limit: {
        type: 'integer',
        minimum: 1,
        maximum: MAX_TEXT_LENGTH,
        default: 50_000,
        description: 'How many characters to give.',
      },
    },
    async read({ from, limit }, { page, tab, deadline }) {
      const whole = page.task.redactor.data(await read(tab, deadline));
      const end = from + limit;
      return {
        [name]: whole.slice(from, end),
        length: whole.length,
        next: end < whole.length ? end : undefined,
      };
    },
  });
}

export const PAGE_OPERATIONS = [
  operation<{ url?: string; alias?: string }>({
    name: 'open_page',
    description:
      'Open a page with cookies and storage of its own. Give its id or alias to the other page tools, and close it after.',
    method: 'post',
    path: '/pages',
    parameters: {
      url: text('The first address.'),
      alias: {
        ...text('A name for the page, of letters, digits, "-" and "_".'),
        pattern: '^[^\\s/\\\\?#%.]{1,64}$',
      },
    },
    perform: async ({ url, alias }, { service, signal }) =>
      (await service.pages.add(url, alias, signal)).summary,
  }),
  operation({
    name: 'list_pages',
    description: 'List the open pages.',
    method: 'get',
    path: '/pages',
    perform: async (_, { service }) => ({ pages: service.pages.all.map(({ summary }) => summary) }),
  }),
  reader({
    name: 'page_info',
    description: "Give a page's address, title and tabs.",
    path: '',
    read: async (_, { page: { task }, tab, deadline }) => ({
      title: task.redactor.data(await tab.call(deadline, 'title')),
      tabs: task.tabs.all.map(({ page }) => task.redactor.data(page.url())),
    }),
  }),
  operation<{ page: string }>({
    name: 'close_page',
    description: 'Close a page.',
    method: 'delete',
    path: '/pages/{page}',
    perform: async ({ page }, { service: { pages } }) => ({ closed: await pages.close([pages.get(page)]) }),
  }),
  operation({
    name: 'close_all_pages',
    description: "Close every open page, other callers' too.",
    method: 'delete',
    path: '/pages',
    perform: async (_, { service }) => ({ closed: await service.pages.close() }),
  }),
  reader<{ about?: string; more?: boolean }>({
    name: 'digest',
    description:
      'List the controls and the main text of a page in short. Pass a control\'s [number] as "number" to click, fill and similar tools.',
    path: '/digest',
    parameters: {
      about: text('What you are looking for. On a large page, the related parts are kept.'),
      more: { type: 'boolean', description: 'Give what the last digest left out.' },
    },
    async read({ about = '', more = false }, { page, tab, deadline }) {
      const { text: digest, omitted } = await page.picker.digest(tab, about, more, deadline);
      return { digest: page.task.redactor.data(digest), omitted };
    },
  }),
  pagedReader('text', 'Give the visible text of a page, frames included.', (tab, deadline) =>
    tab.text(deadline),
  ),
  pagedReader('html', "Give a page's HTML as it is now.", (tab, deadline) =>
    unlessFrozen(tab.page.content(), deadline),
  ),
  reader<{ fullPage?: boolean; format: Image['format'] }>({
    name: 'screenshot',
    description:
      'Take a screenshot of a page. Its pixels are the "x" and "y" of click, unless it is the full page.',
    path: '/screenshot',
    parameters: {
      fullPage: { type: 'boolean', description: 'The whole page, and not just what the window shows.' },
      format: { ...text('The kind of image.'), enum: ['jpeg', 'png'], default: 'jpeg' },
    },
    async read({ fullPage, format }, { tab: { page, camera }, deadline }, { show }) {
      const shoot = () => page.screenshot({ type: format, fullPage, scale: 'css', timeout: deadline.ms });
      return {
        viewport: page.viewportSize(),
        ...show({ bytes: await camera.masked(deadline, shoot), format }),
      };
    },
  }),
  operation<SaveOptions & { page: string }>({
    name: 'save',
    description: "Write a page's steps so far as a spec that replays them. Typed passwords become secrets.",
    method: 'post',
    path: '/pages/{page}/save',
    parameters: {
      file: text('A new .yaml file in the served folder. Without it, the spec is only given back.'),
      name: text('What reports call the spec.'),
      accept: text(
        'Checks that hold now and show that the job was done, such as {"see":"Order placed"}. Needed unless a step had "expect".',
      ),
    },
    unchecked: ['accept'],
    perform({ page: name, accept, ...options }, { service, signal }) {
      const page = service.pages.get(name);
      const checks = typeof accept === 'string' ? fromText(accept) : accept;
      return page.enqueue(signal, () => saveSpec(page, { ...options, accept: checks }));
    },
  }),
];
