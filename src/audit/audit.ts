// Mutation testing for a spec's checks: changes the data of a passed run, and sees whether it still passes.
import { isDeepStrictEqual } from 'node:util';
import type { TaskResult } from '../core/results.js';
import { formatPosition, type Position } from '../core/source.js';
import type { Spec } from '../core/spec.js';
import { counted } from '../core/text.js';
import type { StoredRun } from '../report/stored-run.js';
import { citationsIn, readsData } from './data-checks.js';
import { MAX_POINTS, MutationPoints } from './mutation-points.js';
import { type Mutation, mutationsAt } from './mutations.js';
import { analyseSpec, type SpecAnalysis } from './spec-analysis.js';
import { Suggester, type Suggestion } from './suggestions.js';
import { TaskReplay } from './task-replay.js';

const MAX_SAMPLES = 50;

export interface Finding {
  name: string;
  /** `partly`: caught in some tasks. In the others, no check can tell it from a real result. */
  outcome: 'caught' | 'survived' | 'undecided' | 'partly';
  /** How many tasks the mutation changed, and in how many of them nothing caught it. */
  tried: number;
  missed: number;
  /** For `undecided`: the check or step that might catch it. */
  at?: Position;
  suggestion?: Suggestion;
}

export interface Audit {
  spec: Spec;
  run?: { id: string; passed: number; sampled: number };
  findings: Finding[];
  /** Why no mutation was tried. A spec that extracts no data is not to blame. */
  notAudited?: { message: string; hasNoData?: boolean };
  /** What the audit does not cover. */
  gaps: string[];
}

export async function auditSpec(spec: Spec, run: StoredRun | undefined): Promise<Audit> {
  const analysis = analyseSpec(spec);
  const audit: Audit = { spec, findings: [], gaps: gapsIn(analysis) };
  const stop = (message: string, hasNoData?: boolean) => ({ ...audit, notAudited: { message, hasNoData } });
  const entries = run?.entries.filter((entry) => entry.spec === spec.path && entry.status === 'passed') ?? [];
  if (!run || entries.length === 0)
    return stop(`It has no passed run yet. Run \`taskrun ${spec.path}\` first.`);

  const stride = Math.ceil(entries.length / MAX_SAMPLES);
  const samples = [...run.read(entries.filter((_, index) => index % stride === 0))];
  audit.run = { id: run.overview.id, passed: entries.length, sampled: samples.length };
  const replays: TaskReplay[] = [];
  for (const task of samples) replays.push(await TaskReplay.of(spec, analysis, task));
  const failing = [...new Set(replays.flatMap((replay) => [...replay.failing]))];
  const stale = failing.find(({ role }) => role === 'accept');
  if (stale)
    return stop(
      `The criterion at ${formatPosition(stale.check.at)} does not hold on that run's stored data. ` +
        "Give the run's --var and --profile, or run the spec again. A secret's value is never stored.",
    );
  for (const { check } of failing)
    audit.gaps.push(`${formatPosition(check.at)}: needs values that the run did not keep`);

  const checksText = JSON.stringify(analysis.checks.map(({ check }) => check.args));
  const found = new MutationPoints(
    analysis.origins,
    (name) => checksText.includes(`${name}.rows`) || !checksText.includes(`${name}.text`),
  );
  for (const { data } of run.read(entries)) found.add(data);
  const points = [...found.byPath.values()];
  if (found.isTruncated) audit.gaps.push(`the data beyond its first ${MAX_POINTS} fields`);

  const suggester = new Suggester(spec, points, () => run.read(entries));
  const allData = samples.map(({ data }) => data);
  const mutations = points.flatMap((point) => mutationsAt(point, allData, analysis.origins));
  for (const mutation of mutations) audit.findings.push(await findingOf(mutation, replays, suggester));
  const inData = points.map(({ keys }) => String(keys[0]));
  for (const name of new Set([...analysis.origins.keys(), ...inData])) {
    if (mutations.some(({ point }) => point.keys[0] === name)) continue;
    const isRead = inData.includes(name);
    audit.gaps.push(`${name}: ${isRead ? 'no mutation applies to it' : "it is not in that run's data"}`);
  }
  if (mutations.length > 0) return audit;
  const what =
    points.length > 0
      ? `No mutation applies to its ${counted(points.length, 'field')}`
      : 'Its run extracted nothing';
  return stop(`${what}, so the audit cannot tell how strict it is.`, analysis.origins.size === 0);
}

function gapsIn({ checks }: SpecAnalysis): string[] {
  const final = checks.filter(
    ({ role, check }) => role === 'accept' || role === 'failIf' || check.kind === 'verify',
  );
  const gaps = final.flatMap(({ check }) => {
    const { reachable, supported } = citationsIn(check) ?? {};
    const place = formatPosition(check.at);
    if (reachable || supported) return `${place}: the part of citations that loads the sources`;
    // A label may hold a password that is written in the spec, so only the kind of check is named.
    return readsData(check)
      ? []
      : `${place}: ${check.kind}, which ${check.kind === 'verify' ? 'asks the model' : 'reads the page'}`;
  });
  const ofSteps = checks.filter((scoped) => !final.includes(scoped) && !readsData(scoped.check)).length;
  return ofSteps > 0 ? [...gaps, `${counted(ofSteps, 'check')} that its steps make on the page`] : gaps;
}

async function findingOf(mutation: Mutation, replays: TaskReplay[], suggester: Suggester): Promise<Finding> {
  const missedIn: TaskResult[] = [];
  let [tried, isAccepted] = [0, false];
  let at: Position | undefined;
  for (const replay of replays) {
    const data = mutation.apply(replay.task.data);
    if (isDeepStrictEqual(data, replay.task.data)) continue;
    tried++;
    const verdict = await replay.judge(mutation, data);
    if (verdict.is !== 'caught') missedIn.push(replay.task);
    if (verdict.is === 'undecided') at ??= verdict.at;
    isAccepted ||= verdict.is === 'accepted';
  }
  const finding = { name: mutation.name, tried, missed: missedIn.length };
  if (missedIn.length === 0) return { ...finding, outcome: 'caught' };
  const suggestion = await suggester.find(mutation, missedIn);
  const isCaughtSomewhere = missedIn.length < tried;
  if (isCaughtSomewhere && suggestion?.catches !== missedIn.length) return { ...finding, outcome: 'partly' };
  return isAccepted
    ? { ...finding, outcome: 'survived', suggestion }
    : { ...finding, outcome: 'undecided', at, suggestion };
}
