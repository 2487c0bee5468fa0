// The keys `browser`, `session` and `sessions`, which a spec and the config share.

import type { SourceNode } from '../../core/reader.js';
import { BROWSER_NAMES } from '../../core/settings.js';
import {
  byKind,
  choice,
  convert,
  integer,
  literal,
  object,
  optional,
  record,
  refine,
  required,
  type Shape,
  text,
} from '../../core/shape.js';
import type { BrowserOptions } from '../../core/spec.js';
import { SESSION, SESSION_DETAILS } from '../../verbs/session.js';
import { code } from '../wording.js';

/** Left for later: which `${…}` names it may use depends on the spec and the flags. */
const unread = (shape: Shape<unknown>): Shape<SourceNode> => ({ ...shape, read: (node) => node });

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
    username: optional(text, 'For an HTTP proxy that asks.'),
    password: optional(text, 'For an HTTP proxy that asks.'),
    bypass: optional(text, 'Hosts to reach directly, with commas between them.'),
  }),
});

export const HEADERS = refine(record(text), (headers) => {
  const bad = Object.keys(headers).find((name) => !/^[\w!#$%&'*+.^`|~-]+$/.test(name));
  return bad === undefined ? undefined : `${code(bad)} cannot name a header. Write one such as X-Api-Key.`;
});

export const BROWSER_FIELDS = {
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
    'How the browser presents itself to the site.',
  ),
  session: optional(unread(SESSION), 'The named login that the task starts with, or `off`.'),
  sessions: optional(record(unread(SESSION_DETAILS)), 'More logins, by name, for `session` to choose from.'),
};
