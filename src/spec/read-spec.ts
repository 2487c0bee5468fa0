import { basename, parse } from 'node:path';
import type { BrowserOptions } from '../core/browser-options.js';
import { lockBeside } from '../core/files/file-name.js';
import { RESULT_NAME } from '../core/plan.js';
import type { Read } from '../core/shape.js';
import type { Limits, Spec } from '../core/spec.js';
import type { Reader, SourceNode } from '../core/spec-reader.js';
import type { Step } from '../core/step.js';
import { asTemplate } from '../core/values/template.js';
import { behaviourOf } from '../verbs/index.js';
import type { Config } from './config.js';
import type { Document } from './document.js';
import { plainReader } from './document.js';
import { statOf } from './files.js';
import { hostsOf } from './hosts.js';
import { scalarNode } from './nodes.js';
import { readCrawl } from './read-crawl.js';
import { readSessions, SpecReader } from './reader.js';
import { HEADERS, PROXY } from './schema/common-shapes.js';
import type { Profile } from './schema/config-shape.js';
import { TASK_BODY, TASK_HEAD } from './schema/task-shape.js';
import { Findings, type ReadingScope, type Workspace } from './scope.js';
import { readVars } from './vars.js';

export const DEFAULT_LIMITS: Limits = { step: 15_000, task: 300_000, steps: 50, modelCalls: 50 };

/** What a spec is read against. */
export interface ReadContext {
  workspace: Workspace;
  config: Config;
  /** From `--var`. */
  vars: Record<string, string>;
  /** Whether the spec is going to run, and with no model to judge its goal. */
  lacksModel: boolean;
}

/** A sub-flow that is checked by itself may use any name that a caller could give it. */
export function isSubflowName(file: string): boolean {
  return basename(file).startsWith('_');
}

export function readSpec(
  document: Document,
  root: SourceNode,
  { workspace, config, vars, lacksModel }: ReadContext,
  asSubflow: boolean,
): { spec: Spec; findings: Findings } {
  const findings = new Findings();
  const { base, profile } = config;
  const head = TASK_HEAD.read(root, plainReader(document, findings.problems));
  const layers = [base, head, profile];

  const declared: Record<string, SourceNode> = Object.assign({}, ...layers.map((layer) => layer.vars));
  for (const name of Object.keys(declared)) workspace.varNames.add(name);
  const given = Object.entries(vars).map(([name, value]) => [name, scalarNode(root.at, asTemplate(value))]);
  const written: Record<string, SourceNode> = { ...declared, ...Object.fromEntries(given) };
  const secrets = layers.flatMap((layer) => layer.secrets ?? []);
  for (const name of secrets) findings.secrets.add(name);

  const scope: ReadingScope = {
    workspace,
    findings,
    document,
    callers: [],
    vars: new Map(Object.entries(written)),
    secrets,
    inLoop: false,
    inOptional: false,
    open: asSubflow || config.incomplete,
  };
  const fromConfig = (layer: Profile) => ({ ...layer, document: config.document });
  const session = readSessions([fromConfig(base), head, fromConfig(profile)], scope);
  const browser = readBrowser(layers, new SpecReader(scope));
  if (root.entries.has('goal') && !root.entries.has('steps') && !root.entries.has('extract'))
    findings.data.add(RESULT_NAME);
  const body = TASK_BODY.read(root, new SpecReader(scope));
  const { crawl, url } = readCrawl(root, body, new SpecReader(scope), findings);
  const ignoreRequests = layers.flatMap((layer) => layer.ignoreRequests ?? []);
  const spec: Spec = {
    path: document.path,
    file: document.file,
    at: root.at,
    name: head.name ?? parse(document.file).name,
    goal: body.goal,
    tags: head.tags ?? [],
    baseUrl: profile.baseUrl ?? base.baseUrl,
    vars: readVars(written, scope),
    secrets: [...findings.secrets].filter((name) => !name.startsWith('row.')),
    pacing: {
      concurrency: head.concurrency,
      interval: head.rate,
      retries: { max: 0, delay: 0, ...body.retries },
      repeatable: head.repeatable ?? false,
    },
    steps: [
      session,
      body.mocks ?? [],
      url ?? [],
      body.steps ?? planned(body.goal),
      body.extract ?? [],
    ].flat(),
    accept: body.accept ?? [],
    failIf: body.failIf ?? [],
    cleanup: body.finally ?? [],
    crawl,
    popups: body.popups,
    output: body.output,
    hosts: [],
    allow: layers.flatMap((layer) => layer.allow ?? []),
    never: layers.flatMap((layer) => layer.never ?? []),
    ignoreRequests: ignoreRequests.length > 0 ? ignoreRequests : undefined,
    limits: Object.assign({ ...DEFAULT_LIMITS }, ...layers.map((layer) => layer.limits)),
    browser,
    confinement: workspace.confinement,
  };
  if (!findings.problems.length && document.isSound(root)) spec.hosts = hostsOf(spec);
  const writtenRows = root.entries.get('rows');
  findings.rows = writtenRows && document.isSound(writtenRows) ? head.rows : undefined;
  if (writtenRows && !findings.rows) findings.columns.clear();
  if (crawl) findings.rows = { source: { isCrawl: true }, at: crawl.at };
  findings.secretColumns = [...findings.secrets].flatMap((name) => /^row\.(.+)/.exec(name)?.[1] ?? []);
  // In a file with other mistakes, what seems to be missing may only be misspelt.
  if (!asSubflow && document.isSound(root)) checkWhole(spec, { ...body, url }, findings, lacksModel);
  return { spec, findings };
}

/** With no `steps`, the goal is one `do`. */
function planned(goal: Spec['goal']): Step[] {
  return goal ? [{ verb: 'do', args: { do: goal.text, isGoal: true }, at: goal.at }] : [];
}

function checkWhole(
  { at, file }: Spec,
  { url, steps, accept, goal }: Read<typeof TASK_BODY>,
  { problems, unmet, hasExpectation }: Findings,
  lacksModel: boolean,
): void {
  const sentence = steps?.find((step) => behaviourOf(step).plansSteps && !step.if);
  const cannotAsk = lacksModel && !statOf(lockBeside(file))?.isFile();
  if (!url && !steps && !goal) {
    const message =
      'This spec does nothing. Add `url` for the first page, and `steps` or a `goal` for what to do there.';
    problems.push({ at, message });
  } else if (steps && sentence && cannotAsk) {
    const message =
      'A step in plain words needs a model, but none is set and there is no lock file. ' +
      'Name one in TASKRUN_MODEL, or write a verb and its target, as in `click: Sign in`.';
    unmet.push({ at: sentence.at, message });
  } else if (goal && !steps && cannotAsk) {
    const message =
      'With no `steps`, a model plans them from the `goal`, but none is set and there is no lock file. ' +
      'Name a model in TASKRUN_MODEL, or write `steps`. A spec that only reads its first page needs no `goal`.';
    unmet.push({ at: goal.at, message });
  } else if (accept || hasExpectation) {
    return;
  } else if (!goal) {
    const message =
      'Nothing could fail this spec. Add `accept` with what must hold at the end, as in `accept: { see: Thank you }`, ' +
      'or `expect` on a step, or a `goal` for a model to judge.';
    problems.push({ at, message });
  } else if (cannotAsk) {
    const message =
      'Nothing could fail this spec: only a model can judge its `goal`, and none is set. ' +
      'Add `accept` with what must hold at the end, or name a model in TASKRUN_MODEL.';
    unmet.push({ at: goal.at, message });
  }
}

/** Merges the layers' `browser` key by key, and checks the `${…}` names in its proxy and headers. */
function readBrowser(layers: Pick<Profile, 'browser'>[], reader: Reader): BrowserOptions {
  const written = layers.flatMap((layer) => layer.browser ?? []);
  const { proxy, headers, ...rest } = written.reduce((merged, each) => Object.assign(merged, each), {});
  return {
    ...rest,
    ...(proxy && { proxy: PROXY.read(proxy, reader) }),
    ...(headers && { headers: HEADERS.read(headers, reader) }),
  };
}
