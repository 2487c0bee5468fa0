import { dirname, resolve } from 'node:path';
import { realPath, whyOutOfReach } from '../core/files/confinement.js';
import type { Reader, SourceNode } from '../core/spec-reader.js';
import type { Subflow } from '../core/step.js';
import type { Document } from './document.js';
import { LARGEST_FILE, noSuchFile, statOf, YAML_ENDING } from './files.js';
import { SUBFLOW_BODY, TASK_HEAD } from './schema/task-shape.js';
import type { ReadingScope, Variable } from './scope.js';
import { readVars } from './vars.js';

const MAX_DEPTH = 20;

/** Reads the file that a `use` step names, with the names that the caller has and those that it passes. */
export function readSubflow(
  node: SourceNode,
  passed: string[],
  caller: ReadingScope,
  readerIn: (scope: ReadingScope) => Reader,
): Subflow {
  const { findings, workspace } = caller;
  const document = open(node, caller);
  if (!document?.root) {
    findings.dataIncomplete = true;
    return { path: node.text, vars: {}, steps: [] };
  }

  const callers = [...caller.callers, { document: caller.document, at: node.at }];
  const head = TASK_HEAD.read(document.root, readerIn({ ...caller, document, callers }));
  const given = new Map<string, Variable>([
    ...caller.vars,
    ...passed.map((name) => [name, 'passed'] as const),
  ]);
  const defaults = Object.entries(head.vars ?? {}).filter(([name]) => !given.has(name));
  for (const name of Object.keys(head.vars ?? {})) workspace.varNames.add(name);
  for (const name of head.secrets ?? []) findings.secrets.add(name);

  const scope: ReadingScope = {
    ...caller,
    document,
    callers,
    vars: new Map([...defaults, ...given]),
    secrets: [...caller.secrets, ...(head.secrets ?? [])],
  };
  const vars = readVars(Object.fromEntries(defaults), scope);
  const steps = SUBFLOW_BODY.read(document.root, readerIn(scope));
  if (!steps.length && document.isSound(document.root)) {
    findings.problems.push({
      at: node.at,
      message: `${document.path} has no steps. Add some, or remove this step.`,
    });
  }
  return { path: document.path, vars, steps };
}

function open(
  node: SourceNode,
  { document, callers, findings, workspace }: ReadingScope,
): Document | undefined {
  const refuse = (message: string, at = node.at): undefined => void findings.problems.push({ at, message });
  if (!document.isSound(node)) return undefined;
  if (node.text.includes('${')) {
    return refuse(
      'A sub-flow is loaded before the run, so its path cannot hold a `${…}` value. Choose between files with `if`.',
    );
  }
  const file = resolve(dirname(document.file), node.text.replaceAll('\\', '/'));
  const outOfReach = whyOutOfReach(workspace.confinement, file);
  if (outOfReach) return refuse(outOfReach);
  // The mistakes in any other file would quote its lines.
  if (workspace.confinement && !YAML_ENDING.test(realPath(file)))
    return refuse('A sub-flow is a .yaml or .yml file.');
  if (!statOf(file)?.isFile())
    return refuse(`${noSuchFile(node.text, file)} The path is relative to ${document.path}.`);

  const chain = [...callers.map((each) => each.document), document];
  const first = chain.findIndex((each) => each.file === file);
  if (first >= 0) {
    const circle = [...chain.slice(first), chain[first]].map((each) => each?.path).join(' → ');
    return refuse(`Sub-flows cannot use each other in a circle: ${circle}. Remove one \`use\`.`);
  }
  // These are the fault of the whole tree, so they are reported once, at its top.
  const top = callers[0]?.at;
  if (callers.length >= MAX_DEPTH)
    return refuse(`Sub-flows are nested more than ${MAX_DEPTH} deep from here.`, top);
  const subflow = workspace.subflow(file);
  findings.subflowSize += subflow.size;
  if (findings.subflowSize <= LARGEST_FILE) return subflow;
  return refuse(
    'Sub-flows expand to more than the limit of 1 MB from here. Repeat steps with a loop instead.',
    top,
  );
}
