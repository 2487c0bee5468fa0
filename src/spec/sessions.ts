// Finds what a session's name stands for. A description is read where it is used, so an unused one needs no secrets.

import type { Reader, SourceNode } from '../core/reader.js';
import type { Session, Step } from '../core/step.js';
import { readSession } from '../verbs/session.js';
import type { Document } from './document.js';
import { entryNode, listNode } from './nodes.js';
import type { ReadingScope } from './scope.js';

/** The keys `session` and `sessions`, as one file or profile has them. */
interface Layer {
  document?: Document;
  session?: SourceNode;
  sessions?: Record<string, SourceNode>;
}

type ReaderIn = (scope: ReadingScope) => Reader;

/** Notes the sessions that the layers describe, weakest first, and gives the step that starts the task in one. */
export function readSessions(layers: Layer[], scope: ReadingScope, readerIn: ReaderIn): Step[] {
  for (const { document = scope.document, session, sessions = {} } of layers) {
    const name = session?.entries.get('name')?.text;
    const own = session && name && session.entries.size > 1 ? { [name]: session } : {};
    for (const [each, node] of Object.entries({ ...sessions, ...own }))
      scope.findings.sessions.set(each, { document, node });
  }
  const { document = scope.document, session } = layers.findLast((layer) => layer.session) ?? {};
  if (!session || session.text === 'off' || session.value === false) return [];
  return readerIn({ ...scope, document }).steps(listNode(session.at, [entryNode('session', session)]));
}

/** A name that nothing describes is that of a login saved by hand. */
export function sessionNamed(named: SourceNode, scope: ReadingScope, readerIn: ReaderIn): Session {
  const { document = scope.document, node = named } = scope.findings.sessions.get(named.text) ?? {};
  return readSession(named, node, readerIn({ ...scope, document }));
}
