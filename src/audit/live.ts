// Runs a spec again for each write that it makes, with that write answered as the site had and never sent.

import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BrowserPool } from '../browser/launch/pool.js';
import { UsageError } from '../core/errors.js';
import type { RunEvent } from '../core/events.js';
import type { TaskResult } from '../core/results.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { clip, counted } from '../core/text.js';
import { withFirstPageOnly } from '../run/crawl/one-page.js';
import { runSpecs } from '../run/index.js';
import { readEntries } from '../spec/rows/read.js';
import { type SeenWrite, WriteCollector } from './write-collector.js';

export interface LiveFinding {
  write: string;
  /** The step that sent it. */
  step: string;
  outcome: 'caught' | 'survived' | 'undecided';
  why: string;
}

export interface LiveAudit {
  spec: Spec;
  findings: LiveFinding[];
  notAudited?: string;
  /** It did not pass with no write held back. */
  hasFailed?: boolean;
  /** Writes that were left out, each with its reason. */
  gaps: string[];
}

/** One row shows as much as all of them. */
async function oneTask(spec: Spec): Promise<Spec> {
  const pacing = { ...spec.pacing, retries: { max: 0, delay: 0 } };
  if (!spec.rows) return { ...spec, pacing };
  if (spec.rows.source.kind === 'result')
    throw new UsageError(`${spec.path} takes its rows from another spec. Give it one with --rows.`);
  for await (const { row, isHidden } of readEntries(spec.rows))
    if (!isHidden) return { ...spec, pacing, rows: { ...spec.rows, source: { kind: 'list', items: [row] } } };
  throw new UsageError(`${spec.path} has no rows.`);
}

function adviceFor({ steps, vars }: Spec, { method }: SeenWrite): string {
  const check = method === 'DELETE' ? '`notSee` of what was removed' : '`see` of what was saved';
  const isUnique = JSON.stringify([steps, vars]).includes('task.id');
  return (
    `After that step, add \`reload\` and a ${check}, or a \`request\` that reads it back, with a check on the answer.` +
    (isUnique || method === 'DELETE'
      ? ''
      : " Put ${task.id} in what it saves, so that an earlier run's data cannot stand in.")
  );
}

function describeError(result?: TaskResult): string {
  return result?.error ? `${result.error.at}: ${clip(result.error.message, 300)}` : 'The run was stopped.';
}

function findingOf(write: SeenWrite, spec: Spec, result?: TaskResult): LiveFinding {
  const place = { write: write.name, step: write.step };
  const why = describeError(result);
  if (!result?.mocks?.includes(write.pattern)) return { ...place, outcome: 'undecided', why };
  // A clean-up that misses the record proves nothing about the checks.
  const job = result.steps.filter(({ id, depth }) => depth === 0 && !id.startsWith('finally'));
  if (job.every(({ status }) => status === 'passed' || status === 'skipped'))
    return { ...place, outcome: 'survived', why: adviceFor(spec, write) };
  return { ...place, outcome: result.status === 'failed' ? 'caught' : 'undecided', why };
}

export async function auditLive(given: Spec, settings: Settings, signal: AbortSignal): Promise<LiveAudit> {
  const spec = await oneTask(withFirstPageOnly(given, settings));
  const pool = new BrowserPool(settings);
  pool.reusesPages = false;
  // These runs are no results: they must not become the latest report, or teach the lock.
  const out = await mkdtemp(join(tmpdir(), 'taskrun-audit-'));
  const own: Settings = {
    ...settings,
    out,
    junit: undefined,
    queue: undefined,
    frozen: true,
    fresh: true,
    screenshots: 'off',
  };
  const collector = new WriteCollector(pool);
  const run = async (each: Spec, browserSource: WriteCollector | BrowserPool) => {
    let result: TaskResult | undefined;
    const onEvent = (event: RunEvent) => {
      if (event.type === 'task.ended' && !event.result.hook) result = event.result;
    };
    await runSpecs([each], own, { signal, browserSource, reporters: () => [{ onEvent }] });
    return result;
  };
  try {
    const first = await run(spec, collector);
    if (first?.status !== 'passed')
      return {
        spec,
        findings: [],
        gaps: [],
        hasFailed: true,
        notAudited: `It does not pass as it is. ${describeError(first)}`,
      };
    const { writes, gaps } = await collector.writesOf(first, spec);
    const findings: LiveFinding[] = [];
    for (const write of writes) {
      const mock = { verb: 'mock', args: write.mock, at: spec.at };
      // After the session, whose login must not be mocked.
      const start = spec.steps[0]?.verb === 'session' ? 1 : 0;
      const steps = spec.steps.toSpliced(start, 0, mock);
      findings.push(findingOf(write, spec, signal.aborted ? undefined : await run({ ...spec, steps }, pool)));
    }
    return {
      spec,
      findings,
      gaps,
      notAudited: writes.length === 0 ? 'Its page sent no write that could be held back.' : undefined,
    };
  } finally {
    await Promise.all([pool.close(), rm(out, { recursive: true, force: true })]);
  }
}

export function describeLiveAudit({ spec, findings, notAudited, gaps }: LiveAudit): string {
  const caught = findings.filter(({ outcome }) => outcome === 'caught').length;
  const labels = { caught: 'caught   ', survived: 'SURVIVED ', undecided: 'UNDECIDED' };
  const lines = [
    spec.path,
    notAudited
      ? `  NOT AUDITED. ${notAudited}`
      : `  Noticed the loss of ${caught} of ${counted(findings.length, 'write')}.`,
    ...findings.flatMap(({ write, step, outcome, why }) => [
      `  ${labels[outcome]} ${write}, sent by ${step}`,
      `            ${why}`,
    ]),
    ...gaps.map((gap) => `  Not audited: ${gap}`),
  ];
  return `${lines.join('\n')}\n`;
}
