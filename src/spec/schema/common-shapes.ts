// Keys that a spec and the config share.

import type { BrowserOptions } from '../../core/browser-options.js';
import { readHost } from '../../core/hosts.js';
import { readPattern } from '../../core/requests/pattern.js';
import { BROWSER_NAMES } from '../../core/settings.js';
import {
  byKind,
  choice,
  convert,
  duration,
  integer,
  literal,
  named,
  object,
  oneOrMore,
  optional,
  record,
  refine,
  required,
  SCALAR,
  type Shape,
  text,
} from '../../core/shape.js';
import type { SourceNode } from '../../core/spec-reader.js';
import { SESSION, SESSION_DETAILS } from '../../verbs/session.js';
import { code } from '../wording.js';

/** Left for later: which `${…}` names it may use depends on the spec and the flags. */
const unread = (shape: Omit<Shape<unknown>, 'read'>): Shape<SourceNode> => ({
  ...shape,
  read: (node) => node,
});

const viewport = byKind({
  scalar: convert(
    {
      ...literal,
      schema: { title: 'a size such as 1280x720', type: 'string', pattern: '^[1-9]\\d* ?x ?[1-9]\\d*$' },
    },
    (size) => ({ width: Number.parseInt(size, 10), height: Number(size.split('x')[1]) }),
  ),
  map: object({
    width: required(integer(1), 'In CSS pixels.'),
    height: required(integer(1), 'In CSS pixels.'),
  }),
});

/** Text that `probe` takes without throwing. */
function knownTo(probe: (value: string) => unknown, wanted: string): Shape<string> {
  return refine(literal, (value) => {
    try {
      probe(value);
      return undefined;
    } catch {
      return `${code(value)} is not ${wanted}.`;
    }
  });
}

const locale = knownTo(Intl.getCanonicalLocales, 'a locale. Write one such as en-GB or zh-CN');
const timezone = knownTo(
  (timeZone) => new Intl.DateTimeFormat('en', { timeZone }),
  'a time zone. Write one such as Europe/Berlin or UTC',
);

export const PROXY = byKind<NonNullable<BrowserOptions['proxy']>>({
  scalar: convert(text, (server) => ({ server })),
  map: object({
    server: required(text, 'Its address, such as http://proxy:3128 or socks5://proxy:1080.'),
    username: optional(text, 'For an HTTP proxy that needs authentication.'),
    password: optional(text, 'For an HTTP proxy that needs authentication.'),
    bypass: optional(text, 'Hosts to reach directly, with commas between them.'),
  }),
});

export const HEADERS = refine(record(text), (headers) => {
  const bad = Object.keys(headers).find((name) => !/^[\w!#$%&'*+.^`|~-]+$/.test(name));
  return bad === undefined ? undefined : `${code(bad)} cannot name a header. Write one such as X-Api-Key.`;
});

const BROWSER_FIELDS = {
  browser: optional(
    object({
      name: optional(choice(BROWSER_NAMES), 'Which browser runs the task. Default: chromium.'),
      device: optional(literal, 'A phone or tablet to emulate, by its name in Playwright, such as Pixel 7.'),
      viewport: optional(viewport, 'The size of the page: `1280x720` or `{ width, height }`.'),
      locale: optional(locale, "The browser's language, such as en-GB."),
      timezone: optional(timezone, "The browser's time zone, such as Europe/Berlin."),
      proxy: optional(unread(PROXY), "A proxy's address, or `{ server, username, password, bypass }`."),
      headers: optional(unread(HEADERS), "Headers for every request to the spec's own hosts."),
    }),
    'Which browser to use, and its device, language, proxy and headers.',
  ),
  session: optional(unread(SESSION), 'The named login that the task starts with, or `off`.'),
  sessions: optional(record(unread(SESSION_DETAILS)), 'More logins, by name, for `session` to choose from.'),
};

const VAR_NAME = /^[^\s.[\]{}$]+$/;

const variable = named<SourceNode>('variable', ({ schema }) =>
  byKind({
    scalar: unread({ schema: { type: SCALAR } }),
    list: unread({ schema: { items: schema } }),
    map: unread({ schema: { additionalProperties: schema } }),
  }),
);

const vars = refine(record(variable), (written) => {
  const bad = Object.keys(written).find((name) => !VAR_NAME.test(name));
  return bad === undefined
    ? undefined
    : `${code(bad)} cannot name a var. Leave out spaces, dots, brackets and \`$\`.`;
});

const secretName: Shape<string> = {
  ...literal,
  schema: {
    title: 'names of environment variables, such as ADMIN_PASSWORD, or row.COLUMN',
    type: 'string',
    pattern: '^([A-Za-z_][A-Za-z0-9_]*|row\\..+)$',
  },
};

const secrets = oneOrMore(secretName);

const hostPattern = refine(literal, (written) =>
  written === '*' || readHost(written)
    ? undefined
    : `${code(written)} is not a host. Write one such as example.com or localhost:8080, or "*" for any.`,
);

const requestPattern = refine(literal, (written) => {
  if (written.includes('${')) return 'A request pattern takes no values. Put `*` where one would be.';
  return readPattern(written)
    ? undefined
    : `${code(written)} is not a request. Write a path or a whole address, perhaps after a method, as in POST /api/presence or /events/*.`;
});

export const COMMON_FIELDS = {
  vars: optional(vars, 'Values for `${vars.NAME}`: text, or lists and mappings of text.'),
  secrets: optional(
    secrets,
    'Environment variables that `${secrets.NAME}` may read, and `row.COLUMN` for a secret column. Reports never show their values.',
  ),
  allow: optional(
    oneOrMore(hostPattern),
    'Hosts that the model may go to, besides those written in the spec. Subdomains are included.',
  ),
  never: optional(oneOrMore(literal), 'Words in the names of controls that the model may never use.'),
  ignoreRequests: optional(
    oneOrMore(requestPattern),
    'Requests to ignore: taskrun does not wait for them, and they cannot fail a task. Write each as `[METHOD ]ADDRESS`; `*` matches any characters.',
  ),
  limits: optional(
    object({
      step: optional(duration, 'How long one step may take. Default: 15s.'),
      task: optional(duration, 'How long the whole task may take. Default: 5m.'),
      steps: optional(integer(0), 'How many steps the model may plan in one task. Default: 50.'),
      modelCalls: optional(integer(0), 'How many times a task may call the model. Default: 50.'),
      tokens: optional(integer(1), 'How many tokens a task may spend. Default: no limit.'),
    }),
    'Limits on time and on use of the model.',
  ),
  ...BROWSER_FIELDS,
};
