// Mutation testing for acceptance criteria: spoils what a passed run read, and sees what the spec would still take.
import { isDeepStrictEqual } from 'node:util';
import type { TaskResult } from '../core/results.js';
import { formatPosition, type Position } from '../core/source.js';
import type { Spec } from '../core/spec.js';
import { counted } from '../core/text.js';
import type { StoredRun } from '../report/stored-run.js';
import { type Survey, surveyOf } from './origins.js';
import { Remedies } from './remedies.js';
import { citationsIn, readsData } from './replay.js';
import { type Spoiling, spoilingsAt } from './spoilings.js';
import { MOST_SPOTS, Spots } from './spots.js';
import { Trial } from './trial.js';

const MOST_SAMPLES = 50;

export interface Finding {
  name: string;
  /** `partly`: caught in some tasks, and in the others no criterion can tell it from a real result. */
  outcome: 'caught' | 'survived' | 'open' | 'partly';
  /** The tasks that it changed, and those in which nothing here caught it. */
  tried: number;
  missed: number;
  /** For `open`: the check or step that might catch it. */
  at?: Position;
  remedy?: { line: string; catches: number };
}

export interface Audit {
  spec: Spec;
  run?: { id: string; passed: number; sampled: number };
  findings: Finding[];
  /** Why nothing was tried. A spec with no data is not at fault for that. */
  obstacle?: { message: string; hasNoData?: boolean };
  /** What the audit says nothing about. */
  gaps: string[];
}

export async function auditSpec(spec: Spec, run: StoredRun | undefined): Promise<Audit> {
  const survey = surveyOf(spec);
  const audit: Audit = { spec, findings: [], gaps: gapsIn(survey) };
  const stop = (message: string, hasNoData?: boolean) => ({ ...audit, obstacle: { message, hasNoData } });
  const entries = run?.entries.filter((entry) => entry.spec === spec.path && entry.status === 'passed') ?? [];
  if (!run || entries.length === 0)
    return stop(`It has no passed run yet. Run \`taskrun ${spec.path}\` first.`);

  const stride = Math.ceil(entries.length / MOST_SAMPLES);
  const samples = [...run.read(entries.filter((_, index) => index % stride === 0))];
  audit.run = { id: run.overview.id, passed: entries.length, sampled: samples.length };
  const trials: Trial[] = [];
  for (const task of samples) trials.push(await Trial.of(spec, survey, task));
  const unmet = [...new Set(trials.flatMap((trial) => [...trial.unmet]))];
  const stale = unmet.find(({ role }) => role === 'accept');
  if (stale)
    return stop(
      `The criterion at ${formatPosition(stale.check.at)} does not hold on that run's stored data. ` +
        "Give the run's --var and --profile, or run the spec again. A secret's value is never stored.",
    );
  for (const { check } of unmet)
    audit.gaps.push(`${formatPosition(check.at)}: needs values that the run did not keep`);

  const checks = JSON.stringify(survey.guards.map(({ check }) => check.args));
  const found = new Spots(
    survey.origins,
    (name) => checks.includes(`${name}.rows`) || !checks.includes(`${name}.text`),
  );
  for (const { data } of run.read(entries)) found.add(data);
  const spots = [...found.byPath.values()];
  if (found.isCutShort) audit.gaps.push(`the data beyond its first ${MOST_SPOTS} fields`);

  const remedies = new Remedies(spec, spots, () => run.read(entries));
  const allData = samples.map(({ data }) => data);
  const spoilings = spots.flatMap((spot) => spoilingsAt(spot, allData, survey.origins));
  for (const spoiling of spoilings) audit.findings.push(await findingOf(spoiling, trials, remedies));
  for (const name of new Set([...survey.origins.keys(), ...spots.map(({ route }) => String(route[0]))])) {
    if (spoilings.some(({ spot }) => spot.route[0] === name)) continue;
    const isRead = spots.some(({ route }) => route[0] === name);
    audit.gaps.push(`${name}: ${isRead ? 'no spoiling applies to it' : "it is not in that run's data"}`);
  }
  if (spoilings.length > 0) return audit;
  const what =
    spots.length > 0
      ? `No spoiling applies to its ${counted(spots.length, 'field')}`
      : 'Its run extracted nothing';
  return stop(`${what}, so the audit cannot tell how strict it is.`, survey.origins.size === 0);
}

function gapsIn({ guards }: Survey): string[] {
  const final = guards.filter(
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
  const ofSteps = guards.filter((guard) => !final.includes(guard) && !readsData(guard.check)).length;
  return ofSteps > 0 ? [...gaps, `${counted(ofSteps, 'check')} that its steps make on the page`] : gaps;
}

async function findingOf(spoiling: Spoiling, trials: Trial[], remedies: Remedies): Promise<Finding> {
  const missedIn: TaskResult[] = [];
  let [tried, isAccepted] = [0, false];
  let at: Position | undefined;
  for (const trial of trials) {
    const data = spoiling.apply(trial.task.data);
    if (isDeepStrictEqual(data, trial.task.data)) continue;
    tried++;
    const verdict = await trial.judge(spoiling, data);
    if (verdict.is !== 'caught') missedIn.push(trial.task);
    if (verdict.is === 'open') at ??= verdict.at;
    isAccepted ||= verdict.is === 'accepted';
  }
  const finding = { name: spoiling.name, tried, missed: missedIn.length };
  if (missedIn.length === 0) return { ...finding, outcome: 'caught' };
  const remedy = await remedies.find(spoiling, missedIn);
  const isCaughtSomewhere = missedIn.length < tried;
  if (isCaughtSomewhere && remedy?.catches !== missedIn.length) return { ...finding, outcome: 'partly' };
  return isAccepted
    ? { ...finding, outcome: 'survived', remedy }
    : { ...finding, outcome: 'open', at, remedy };
}
