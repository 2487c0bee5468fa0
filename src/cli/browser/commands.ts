// The subcommands of `taskrun browser`, and the request that each one sends.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';
import { isInside } from '../../core/files/confinement.js';
import type { JsonObject } from '../../core/json.js';
import { parseDuration } from '../../core/values/duration.js';
import { asTemplate } from '../../core/values/template.js';
import type { Client } from './client.js';
import { STATE_FILE } from './state.js';

type Flags = Record<string, string | undefined>;

interface PageCommand {
  usage: string;
  description: string;
  options?: Option[];
  send(client: Client, words: string[], flags: Flags): Promise<JsonObject>;
}

export const errorResponse = (code: string, message: string): JsonObject => ({
  ok: false,
  error: { code, message },
});

const pathOf = (page = '', rest = '') => `/pages/${encodeURIComponent(page)}${rest}`;

/** `[3]` is a control in the last digest, and `@120,80` is a point in the screenshot. */
function targetArgs(key: string, target?: string): object {
  const [, number] = /^\[(\d+)\]$/.exec(target ?? '') ?? [];
  const [, x, y] = /^@(\d+),(\d+)$/.exec(target ?? '') ?? [];
  return number || x ? { number, x, y } : { [key]: target };
}

const STEP_OPTIONS = [
  new Option('--expect <checks>', "what must hold afterwards, such as 'see: Saved'"),
  new Option('--timeout <time>', 'how long it may take, such as 30s'),
];

function step(
  usage: string,
  description: string,
  argsOf: (words: string[]) => object,
  more: Option[] = [],
): PageCommand {
  const [verb] = usage.split(' ');
  return {
    usage,
    description,
    options: [...more, ...STEP_OPTIONS],
    send: (client, [page, ...words], flags) =>
      client.call('POST', pathOf(page, `/${verb}`), { ...argsOf(words), ...flags }),
  };
}

function read(name: string, description: string, options: Option[] = [], path = `/${name}`): PageCommand {
  return {
    usage: `${name} <page>`,
    description,
    options,
    send: (client, [page], flags) => client.call('GET', pathOf(page, path), flags),
  };
}

const RANGE_OPTIONS = [
  new Option('--from <n>', 'the first character'),
  new Option('--limit <n>', 'how many characters'),
];

/** A duration or checks, written as in a spec. Anything else is an element or text to wait for. */
function waitFor(what = ''): unknown {
  if (parseDuration(what) !== undefined || what.startsWith('{')) return what;
  if (/^(see|notSee|url|title|element|complete|verify|that): /.test(what))
    return `{${what.replace(/: (.*)/s, (_, value) => `: ${JSON.stringify(value)}`)}}`;
  return /^([#.[]|\/\/)/.test(what) ? { element: what } : { see: what };
}

async function screenshot(client: Client, [page, name]: string[], flags: Flags): Promise<JsonObject> {
  const file = resolve(name ?? join(dirname(STATE_FILE), `screenshot-${Date.now()}-${process.pid}.png`));
  if (!/\.(png|jpe?g)$/i.test(file)) throw new InvalidArgumentError('Name a file that ends in .png or .jpg.');
  const format = /\.png$/i.test(file) ? 'png' : 'jpeg';
  const { image, ...response } = await client.call('GET', pathOf(page, '/screenshot'), { ...flags, format });
  if (!response.ok) return response;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, await client.send('GET', new URL(String(image)).pathname));
  return { ...response, file };
}

/** The service writes only inside its folder, so this process writes any file outside it. */
async function save(client: Client, [page, name = '']: string[], flags: Flags): Promise<JsonObject> {
  const file = resolve(name);
  if (isInside(resolve('.'), file))
    return client.call('POST', pathOf(page, '/save'), { ...flags, file: relative('.', file) });
  if (existsSync(file)) return errorResponse('FILE_EXISTS', `${name} exists already. Choose another name.`);
  const response = await client.call('POST', pathOf(page, '/save'), flags);
  if (!response.ok) return response;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, String(response.yaml), { flag: 'wx' });
  return { ...response, file };
}

export const PAGE_COMMANDS: PageCommand[] = [
  {
    usage: 'open <url>',
    description: 'open a page with cookies of its own',
    options: [new Option('--alias <name>', 'a name to use in place of its id')],
    send: (client, [url], flags) => client.call('POST', '/pages', { url, ...flags }),
  },
  { usage: 'list', description: 'list the open pages', send: (client) => client.call('GET', '/pages') },
  read('info', "give a page's address, title and tabs", [], ''),
  {
    usage: 'close <page>',
    description: 'close a page',
    send: (client, [page]) => client.call('DELETE', pathOf(page)),
  },
  { usage: 'close-all', description: 'close every page', send: (client) => client.call('DELETE', '/pages') },
  step('goto <page> <url>', 'open an address', ([goto]) => ({ goto })),
  step('click <page> <target>', 'click a name, a selector, a [number] or a place @x,y', ([target]) =>
    targetArgs('click', target),
  ),
  step('fill <page> <target> <text>', 'replace the text in a field', ([target, text]) => ({
    ...targetArgs('fill', target),
    with: text && asTemplate(text),
  })),
  step('press <page> <key> [target]', 'press a key, such as Enter', ([press, on]) => ({
    press,
    ...targetArgs('on', on),
  })),
  step('scroll <page> <target>', 'scroll to the top, the bottom or a target', ([target]) =>
    targetArgs('scroll', target),
  ),
  step(
    'wait <page> <what>',
    "wait for text, a selector, a check such as 'url: /done', or a time",
    ([what]) => ({ wait: waitFor(what) }),
  ),
  step(
    'eval <page> <code>',
    'run JavaScript in the page, and give its result',
    ([code]) => ({ eval: code }),
    [new Option('--with <value>', "the function's argument")],
  ),
  {
    usage: 'step <page> <step>',
    description: "take any step, written as in a spec: '{ select: Country, with: Norway }'",
    send: (client, [page, written]) => client.call('POST', pathOf(page, '/step'), { step: written }),
  },
  read('text', 'give the visible text', RANGE_OPTIONS),
  read('html', 'give the HTML', RANGE_OPTIONS),
  read('digest', 'list the controls, numbered', [
    new Option('--about <words>', 'what you are looking for'),
    new Option('--more', 'what the last digest left out'),
  ]),
  {
    usage: 'screenshot <page> [file]',
    description: 'write a screenshot to a .png or .jpg file',
    options: [new Option('--full-page', 'the whole page')],
    send: screenshot,
  },
  {
    usage: 'save <page> <file>',
    description: "write the page's steps so far as a spec",
    options: [
      new Option('--accept <checks>', "what shows that the job was done, such as 'see: Order placed'"),
      new Option('--name <name>', 'what reports call it'),
    ],
    send: save,
  },
];
