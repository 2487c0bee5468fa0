import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { broadcast, createRunFolder, fileReporters } from '../../src/report/index.js';

const NO_MODEL = { calls: 0, inputTokens: 0, outputTokens: 0 };
let lastId = 0;

export function step(fields = {}) {
  return {
    id: '1',
    name: 'click Pay',
    status: 'passed',
    ms: 40,
    via: 'spec',
    depth: 0,
    at: 'specs/shop.yaml:4:5',
    phases: [{ phase: 'act', ms: 40 }],
    ...fields,
  };
}

export function passed(fields = {}) {
  const steps = fields.steps ?? [step()];
  return {
    id: `task-${++lastId}`,
    spec: 'specs/shop.yaml',
    name: 'Buy a lamp',
    tags: [],
    status: 'passed',
    healed: false,
    startedAt: new Date().toISOString(),
    ms: 812,
    data: {},
    outline: [...new Map(steps.map(({ id, name, depth }) => [id, { id, name, depth }])).values()],
    steps,
    logs: [],
    model: NO_MODEL,
    ...fields,
  };
}

export function check(fields = {}) {
  return {
    name: 'see Thank you',
    status: 'failed',
    expected: 'the page to show "Thank you"',
    actual: 'Card declined',
    at: 'specs/shop.yaml:9:5',
    source: '  - see: Thank you',
    ...fields,
  };
}

export const shot = (path) => ({ path, width: 1280, height: 720, moment: 'after' });

/** A task whose acceptance criteria are `checks`, the first of which failed. */
export function failed({ checks = [check()], ...fields } = {}) {
  const { name, status, ...evidence } = checks[0];
  const error = { code: 'CHECK_FAILED', message: `${name}: found ${evidence.actual}`, ...evidence };
  const steps = [
    step({ shot: shot('shots/first.jpg') }),
    step({ id: 'accept', name: 'accept', status, checks, error, shot: shot('shots/last.jpg') }),
  ];
  return passed({ status, error, steps, ...fields });
}

/** The events of a run with these results. */
export function eventsOf(results, { id = 'run', tasks = results.length, ends = true, ...summary } = {}) {
  const counts = { passed: 0, failed: 0, error: 0, skipped: 0 };
  for (const { status } of results) counts[status]++;
  return [
    { type: 'run.started', run: { id, startedAt: new Date().toISOString(), tasks, workers: 1 } },
    ...results.flatMap((result) => [
      { type: 'task.started', task: { id: result.id, name: result.name, spec: result.spec, tags: [] } },
      { type: 'task.ended', result },
    ]),
    ...(ends
      ? [
          {
            type: 'run.ended',
            summary: { counts, ms: 1234, model: NO_MODEL, interrupted: false, ...summary },
          },
        ]
      : []),
  ];
}

/** Puts the results through the file reporters. */
export async function record(out, results, { junit, ...options } = {}) {
  const { id, dir } = await createRunFolder(out);
  const reporter = broadcast(fileReporters(dir, { junit }));
  for (const event of eventsOf(results, { id, ...options })) await reporter.onEvent(event);
  return { dir, read: (file) => readFileSync(join(dir, file), 'utf8') };
}

/** The items in a small report's blocks of one kind. */
export function blocksOf(html, kind) {
  const blocks = html.matchAll(new RegExp(`json" data-block="${kind}">(.*?)</script>`, 'g'));
  return [...blocks].flatMap(([, json]) => JSON.parse(json));
}
