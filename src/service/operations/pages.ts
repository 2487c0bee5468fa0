import { unlessFrozen } from '../../browser/page/injected-script.js';
import type { Tab } from '../../browser/tabs/tab.js';
import type { Deadline } from '../../core/deadline.js';
import { fromText } from '../pages/load-step.js';
import type { LivePage } from '../pages/page.js';
import { type Saving, saveSpec } from '../pages/save.js';
import { type Call, type Image, type Operation, operation, type Parameter, text } from './operation.js';

export const PAGE = text("The page's id or alias.");

const LONGEST_TEXT = 1_000_000;

type Look<Args> = Pick<Operation, 'name' | 'description'> & {
  path: string;
  parameters?: Record<string, Parameter>;
  read(args: Args, where: { page: LivePage; tab: Tab; deadline: Deadline }, call: Call): Promise<object>;
};

/** An operation that only reads the settled page. */
function look<Args>({ path, parameters, read, ...named }: Look<Args>): Operation {
  return operation<Args & { page: string }>({
    ...named,
    method: 'get',
    path: `/pages/{page}${path}`,
    parameters: { page: PAGE, ...parameters },
    required: ['page'],
    perform(args, call) {
      const page = call.service.pages.get(args.page);
      return page.inTurn(call.signal, () =>
        page.look((tab, deadline) => read(args, { page, tab, deadline }, call)),
      );
    },
  });
}

/** A long page comes in parts. */
function inParts(name: string, description: string, read: (tab: Tab, deadline: Deadline) => Promise<string>) {
  return look<{ from: number; limit: number }>({
    name,
    description: `${description} If there is more, "next" is the "from" to go on with.`,
    path: `/${name}`,
    parameters: {
      from: { type: 'integer', minimum: 0, default: 0, description: 'The first character to give.' },
      limit: {
        type: 'integer',
        minimum: 1,
        maximum: LONGEST_TEXT,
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
    parameters: {},
    perform: async (_, { service }) => ({ pages: service.pages.all.map(({ summary }) => summary) }),
  }),
  look({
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
    parameters: { page: PAGE },
    required: ['page'],
    perform: async ({ page }, { service: { pages } }) => ({ closed: await pages.close([pages.get(page)]) }),
  }),
  operation({
    name: 'close_all_pages',
    description: "Close every open page, other callers' too.",
    method: 'delete',
    path: '/pages',
    parameters: {},
    perform: async (_, { service }) => ({ closed: await service.pages.close() }),
  }),
  look<{ about?: string; more?: boolean }>({
    name: 'digest',
    description:
      'List the controls and the main text of a page in short. Give a control\'s [number] to click, fill and the like as "number".',
    path: '/digest',
    parameters: {
      about: text('What you are looking for. On a large page, what bears on it is kept.'),
      more: { type: 'boolean', description: 'Give what the last digest left out.' },
    },
    async read({ about = '', more = false }, { page, tab, deadline }) {
      const { text: digest, omitted } = await page.pointer.digest(tab, about, more, deadline);
      return { digest: page.task.redactor.data(digest), omitted };
    },
  }),
  inParts('text', 'Give the visible text of a page, frames included.', (tab, deadline) => tab.text(deadline)),
  inParts('html', "Give a page's HTML as it is now.", (tab, deadline) =>
    unlessFrozen(tab.page.content(), deadline),
  ),
  look<{ fullPage?: boolean; format: Image['format'] }>({
    name: 'screenshot',
    description: 'Photograph a page. Its pixels are the "x" and "y" of click, unless it is the full page.',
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
  operation<Saving & { page: string }>({
    name: 'save',
    description: "Write a page's steps so far as a spec that replays them. Typed passwords become secrets.",
    method: 'post',
    path: '/pages/{page}/save',
    parameters: {
      page: PAGE,
      file: text('A new .yaml file in the served folder. Without it, the spec is only given back.'),
      name: text('What reports call the spec.'),
      accept: text(
        'Checks that hold now and show that the job was done, such as {"see":"Order placed"}. Needed unless a step had "expect".',
      ),
    },
    required: ['page'],
    unchecked: ['accept'],
    perform({ page: name, accept, ...saving }, { service, signal }) {
      const page = service.pages.get(name);
      const checks = typeof accept === 'string' ? fromText(accept) : accept;
      return page.inTurn(signal, () => saveSpec(page, { ...saving, accept: checks }));
    },
  }),
];
