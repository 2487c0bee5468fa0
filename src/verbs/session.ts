import { byKind, checks, literal, object, optional, required, type Shape, text } from '../core/shape.js';
import type { Reader, SourceNode } from '../core/spec-reader.js';
import type { Session } from '../core/step.js';
import type { Action, StepDefinition } from '../steps/definition.js';
import { passedVars } from '../steps/definition.js';

const DETAILS = {
  vars: optional(passedVars, "Values for the login file's `${vars.x}`."),
  valid: optional(checks, 'Checks that hold only when the user is logged in.'),
  url: optional(text, 'The page on which `valid` is checked. Default: the first that the user opens.'),
};

export const SESSION_DETAILS = object({
  login: optional(literal, 'A file of steps that log in. Without it, `taskrun login` saves one by hand.'),
  ...DETAILS,
});

const name = required(text, 'The name under which the login is saved.');

/** `node` says how the session logs in; `named` is where its name stands. */
export function readSession(named: SourceNode, node: SourceNode, reader: Reader): Session {
  const details = object(DETAILS).read(node, reader);
  const file = node.entries.get('login');
  const login = file && reader.subflow(file, Object.keys(details.vars ?? {}));
  return { name: name.read(named, reader), ...details, login, at: named.at };
}

const { schema, definitions } = SESSION_DETAILS;

/** A name that is described elsewhere, or a whole description. */
export const SESSION: Shape<Session> = byKind({
  scalar: { schema: name.schema, read: (node, reader) => reader.session(node) },
  map: {
    schema: {
      ...schema,
      properties: { name: name.schema, ...Object(schema.properties) },
      required: ['name'],
    },
    definitions,
    read(node, reader) {
      const named = node.entries.get('name') ?? node;
      return node.entries.size > 1 ? readSession(named, node, reader) : reader.session(named);
    },
  },
});

const fields = { session: required(SESSION, 'Continue as the user of this named login.') };

const behaviour: Action<{ session: Session }> = {
  effect: 'none',
  isReadOnly: true,
  navigates: true,
  hasOperation: false,
  session: (args) => args.session,
  label: (args) => `session ${args.session.name}`,
  act: (args, context) => context.task.users.switchTo(args.session, context),
};

export const session: StepDefinition = {
  key: 'session',
  example: 'session: bob',
  fields,
  read: object(fields).read,
  ...behaviour,
};
