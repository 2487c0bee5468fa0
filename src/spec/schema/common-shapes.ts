// Keys that a spec and the config share.

import { readHost } from '../../core/hosts.js';
import type { SourceNode } from '../../core/reader.js';
import { readPattern } from '../../core/requests/pattern.js';
import {
  byKind,
  duration,
  integer,
  literal,
  named,
  object,
  oneOrMore,
  optional,
  record,
  refine,
  SCALAR,
  type Shape,
} from '../../core/shape.js';
import { code } from '../wording.js';
import { BROWSER_FIELDS } from './browser-shapes.js';

const VAR_NAME = /^[^\s.[\]{}$]+$/;

/** Left unread: which names a var may use depends on the spec and the flags. */
const unread = (schema: Shape<unknown>['schema']): Shape<SourceNode> => ({ schema, read: (node) => node });

const variable = named<SourceNode>('variable', ({ schema }) =>
  byKind({
    scalar: unread({ type: SCALAR }),
    list: unread({ items: schema }),
    map: unread({ additionalProperties: schema }),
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
    'Hosts that the model may go to, besides those written in the spec. Each takes in its subdomains.',
  ),
  never: optional(oneOrMore(literal), 'Words in the names of controls that the model may never use.'),
  ignoreRequests: optional(
    oneOrMore(requestPattern),
    'Requests that no verdict waits for or rests on, each as `[METHOD ]ADDRESS` with `*` for any run of characters.',
  ),
  limits: optional(
    object({
      step: optional(duration, 'How long one step may take. Default: 15s.'),
      task: optional(duration, 'How long the whole task may take. Default: 5m.'),
      steps: optional(integer(0), 'How many steps the model may plan in one task. Default: 50.'),
      modelCalls: optional(integer(0), 'How many times a task may call the model. Default: 50.'),
      tokens: optional(integer(1), 'How many tokens a task may spend. Default: no limit.'),
    }),
    'Bounds on time and on use of the model.',
  ),
  ...BROWSER_FIELDS,
};
