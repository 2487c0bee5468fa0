import { CHECKS } from '../checks/index.js';
import type { Syntax } from '../core/definition.js';
import { object } from '../core/shape.js';
import type { Reader, SourceNode } from '../core/spec-reader.js';
import type { Check, Session, Step, Subflow } from '../core/step.js';
import type { Template } from '../core/values/template.js';
import { behaviourOf } from '../verbs/index.js';
import { readSession } from '../verbs/session.js';
import type { Document } from './document.js';
import { entryNode, listNode, scalarNode, scalarsIn } from './nodes.js';
import { checkReferences, noteColumn } from './references.js';
import {
  BARE_VERBS,
  CLAIM,
  COMPOUND_CHECKS,
  namedIn,
  OPTIONS_AFTER,
  OPTIONS_BEFORE,
  SENTENCE,
  SIMPLE_CHECKS,
  VERBS,
} from './schema/vocabulary.js';
import type { ReadingScope } from './scope.js';
import { readSubflow } from './subflow.js';

const BEFORE_VERB = object(OPTIONS_BEFORE);

/** Reads steps and checks in the order that they will run, so that each sees the names known by then. */
export class SpecReader implements Reader {
  constructor(private readonly scope: ReadingScope) {}

  get file(): string {
    return this.scope.document.file;
  }

  get confinement() {
    return this.scope.workspace.confinement;
  }

  problem(node: SourceNode, message: string): void {
    this.scope.findings.problems.push({ at: node.at, message });
  }

  isSound(node: SourceNode): boolean {
    return this.scope.document.isSound(node);
  }

  template(node: SourceNode): Template {
    checkReferences(node, this.scope);
    return node.text;
  }

  declareData(name: string): void {
    this.scope.findings.data.add(name);
  }

  subflow(node: SourceNode, vars: string[]): Subflow {
    return readSubflow(node, vars, this.scope, (scope) => new SpecReader(scope));
  }

  /** A name that nothing describes is a login saved by hand. A description is read only where it is used. */
  session(name: SourceNode): Session {
    const { document = this.scope.document, node = name } = this.scope.findings.sessions.get(name.text) ?? {};
    return readSession(name, node, new SpecReader({ ...this.scope, document }));
  }

  steps(node: SourceNode, { loop = false, cleanup = false } = {}): Step[] {
    const { inLoop, inOptional } = this.scope;
    const reader = new SpecReader({
      ...this.scope,
      inLoop: inLoop || loop,
      inOptional: inOptional || cleanup,
    });
    return node.items.flatMap((item) => reader.step(expandShorthand(item)) ?? []);
  }

  checks(node: SourceNode): Check[] {
    return (node.kind === 'list' ? node.items : [node]).flatMap((item) => this.checksIn(item));
  }

  private step(node: SourceNode): Step | undefined {
    const { findings, callers } = this.scope;
    const verb = namedIn(node, VERBS);
    if (
      !verb ||
      VERBS.some(({ key }) => key !== verb.key && !(key in OPTIONS_AFTER) && node.entries.has(key))
    ) {
      findings.dataIncomplete = true;
      return undefined;
    }
    const options = BEFORE_VERB.read(node, this);
    const inOptional = this.scope.inOptional || options.optional === true;
    const args = verb.read(node, new SpecReader({ ...this.scope, inOptional }));
    const expect = this.expectations(node, verb);
    const isCheck =
      expect.length > 0 || behaviourOf({ verb: verb.key }).checks || node.entries.has('response');
    if (isCheck && !inOptional && !callers.length) {
      findings.hasExpectation = true;
    }
    return { verb: verb.key, args, at: node.at, ...options, ...(expect.length > 0 && { expect }) };
  }

  private expectations(step: SourceNode, verb: Syntax): Check[] {
    const [expect, claim] = ['expect', 'verify'].map((key) =>
      key === verb.key ? undefined : step.entries.get(key),
    );
    return [
      ...(expect ? this.checks(expect) : []),
      ...(claim ? [this.check(CLAIM, entryNode('verify', claim))] : []),
    ];
  }

  private checksIn(node: SourceNode): Check[] {
    // `that` reaches vars as `$vars.name`, which makes a `--var` of that name a used one.
    for (const { text } of scalarsIn(node)) {
      for (const [, name = ''] of text.matchAll(/\$vars\.(\w+)/g)) this.scope.workspace.varNames.add(name);
    }
    const expression = node.entries.get('that');
    for (const [, plain, quoted] of expression?.text.matchAll(/\$row\.(?:([\p{L}\d_]+)|`([^`]+)`)/gu) ?? [])
      if (!this.scope.open) noteColumn(plain ?? quoted ?? '', node.at, this.scope);
    const shared = namedIn(node, SIMPLE_CHECKS) && node.entries.size > 1;
    const alone = namedIn(node, COMPOUND_CHECKS) ?? (shared ? undefined : namedIn(node, CHECKS));
    if (alone) return [this.check(alone, node)];
    return [...node.entries].flatMap(([key, child]) => {
      const check = CHECKS.find((each) => each.key === key);
      return check ? this.check(check, entryNode(key, child)) : [];
    });
  }

  private check(definition: Syntax, node: SourceNode): Check {
    return { kind: definition.key, args: definition.read(node, this), at: node.at };
  }
}

/** `back` as `back: true`, and a sentence as its `do`. */
function expandShorthand(step: SourceNode): SourceNode {
  if (step.kind === 'scalar' && SENTENCE.test(step.text)) return entryNode('do', step);
  return BARE_VERBS.includes(step.text) ? entryNode(step.text, scalarNode(step.at, 'true', true)) : step;
}

/** The keys `session` and `sessions`, as one file or profile has them. */
interface Layer {
  document?: Document;
  session?: SourceNode;
  sessions?: Record<string, SourceNode>;
}

/** Notes the sessions that the layers describe, weakest first, and gives the step that starts the task in one. */
export function readSessions(layers: Layer[], scope: ReadingScope): Step[] {
  for (const { document = scope.document, session, sessions = {} } of layers) {
    const name = session?.entries.get('name')?.text;
    const own = session && name && session.entries.size > 1 ? { [name]: session } : {};
    for (const [each, node] of Object.entries({ ...sessions, ...own }))
      scope.findings.sessions.set(each, { document, node });
  }
  const { document = scope.document, session } = layers.findLast((layer) => layer.session) ?? {};
  if (!session || session.text === 'off' || session.value === false) return [];
  return new SpecReader({ ...scope, document }).steps(listNode(session.at, [entryNode('session', session)]));
}
