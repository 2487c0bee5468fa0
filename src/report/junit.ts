import { join } from 'node:path';
import XmlBuilder from 'fast-xml-builder';
import type { Failure, StepResult, TaskResult } from '../core/results.js';
import { formatDuration } from '../core/values/duration.js';
import { describeFinding } from './failure-text.js';
import { findingsOf } from './findings.js';
import { checkImagesOf } from './images.js';
import { shortPath, specStem, UniqueNames } from './names.js';
import { printable } from './printable.js';
import { countStatuses, groupBySpec, type ResultEntry, type StoredRun } from './stored-run.js';
import {
  describeUsage,
  failureScreenshot,
  hasFailed,
  noticeLines,
  oneLine,
  STATUS_MARKS,
  shorten,
  stepTitle,
  taskTitle,
} from './wording.js';

const MAX_MESSAGE_LENGTH = 500;
const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n';

const builder = new XmlBuilder({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  suppressBooleanAttributes: false,
  attributeValueProcessor: (_, value) => escapeAttachments(String(value)),
});

export function* junitParts(run: StoredRun): Generator<string> {
  const { entries, overview } = run;
  // A CI server shows only test cases, so an unfinished run gets an extra one, unless its tasks show why.
  const unfinished = overview.missing > 0 || !entries.some(hasFailed) ? overview.unfinished : undefined;
  const { tests, failures, errors } = totals(entries);
  const extra = unfinished ? 1 : 0;

  yield DECLARATION;
  const time = seconds(overview.ms);
  yield startTag('testsuites', {
    name: 'taskrun',
    tests: tests + extra,
    failures,
    errors: errors + extra,
    time,
  });
  const classes = new UniqueNames();
  const groups = [...groupBySpec(entries)].sort(([a], [b]) => (a < b ? -1 : 1));
  for (const [spec, group] of groups) {
    // Jenkins takes what is before the last dot as the package.
    const classname = classes.claim(specStem(spec).replaceAll('.', '_').replaceAll('/', '.'));
    const ms = group.reduce((sum, entry) => sum + entry.ms, 0);
    const timestamp = overview.startedAt;
    yield startTag('testsuite', { name: spec, file: spec, ...totals(group), time: seconds(ms), timestamp });
    const names = new UniqueNames();
    for (const result of run.read(group)) {
      yield testCase(result, names.claim(oneLine(printable(taskTitle(result)))), classname, run.dir);
    }
    yield '</testsuite>\n';
  }
  if (unfinished) yield unfinishedSuite(unfinished);
  yield '</testsuites>\n';
}

/** The report of a run that has no task to show. */
export function junitOfNoRun(why: string): string {
  const tag = startTag('testsuites', { name: 'taskrun', tests: 1, failures: 0, errors: 1, time: 0 });
  return `${DECLARATION}${tag}${unfinishedSuite(why)}</testsuites>\n`;
}

function testCase(result: TaskResult, name: string, classname: string, dir: string): string {
  const { status, error, logs, retried = [] } = result;
  const problem = {
    ...failureAttributes(error?.code ?? status, error?.message ?? ''),
    '#text': escapeAttachments(findingsOf(result).map(describeFinding).join('\n\n')),
  };
  return element('testcase', {
    ...attributes({ name, classname, time: seconds(result.ms) }),
    ...(status === 'failed' && { failure: problem }),
    ...(status === 'error' && { error: problem }),
    ...(status === 'skipped' && { skipped: attributes({ message: result.reason ?? '' }) }),
    ...(retried.length > 0 && {
      [status === 'passed' ? 'flakyFailure' : 'rerunFailure']: retried.map(earlierAttempt),
    }),
    ...(result.steps.length > 0 && { 'system-out': output(result, dir) }),
    ...(logs.length > 0 && {
      'system-err': escapeAttachments(logs.map(({ kind, text }) => `${kind}: ${text}`).join('\n')),
    }),
  });
}

/** As Maven's Surefire writes it, which Jenkins reads. */
function earlierAttempt(failure: Failure): object {
  const stackTrace = escapeAttachments(describeFinding(failure));
  return { ...failureAttributes(failure.code, failure.message), stackTrace };
}

function failureAttributes(type: string, message: string): object {
  return attributes({ type, message: shorten(oneLine(message), MAX_MESSAGE_LENGTH) });
}

function output(result: TaskResult, dir: string): string {
  const { steps, model } = result;
  const lines = [...noticeLines(result), ...steps.flatMap(stepLines)];
  if (model.calls > 0) lines.push(describeUsage(model));
  // GitLab shows only the first attachment.
  const shots = new Set([
    failureScreenshot(result),
    ...checkImagesOf(result),
    ...steps.map((step) => step.shot?.path),
  ]);
  const attachments = [...shots].flatMap((path) =>
    path ? `[[ATTACHMENT|${shortPath(join(dir, path))}]]` : [],
  );
  return `${[...lines.map(escapeAttachments), ...attachments.map(printable)].join('\n')}\n`;
}

function stepLines(step: StepResult): string[] {
  const indent = '  '.repeat(step.depth);
  return [
    `${indent}${STATUS_MARKS[step.status]} ${stepTitle(step)} (${formatDuration(step.ms)})`,
    ...(step.notes ?? []).map((note) => `${indent}  ${note}`),
    ...(step.checks ?? []).map((check) => `${indent}  ${STATUS_MARKS[check.status]} ${check.name}`),
  ];
}

/** Text from a page must not make the CI server attach a file. */
function escapeAttachments(text: string): string {
  return printable(text).replace(/\[\[(?=ATTACHMENT)/gi, '[[ ');
}

function unfinishedSuite(message: string): string {
  return element('testsuite', {
    ...attributes({ name: 'taskrun', tests: 1, failures: 0, errors: 1, time: 0 }),
    testcase: {
      ...attributes({ name: 'The run finished', classname: 'taskrun', time: 0 }),
      error: { ...attributes({ type: 'INTERRUPTED', message }), '#text': escapeAttachments(message) },
    },
  });
}

function totals(entries: ResultEntry[]) {
  const { failed, error, skipped } = countStatuses(entries);
  return { tests: entries.length, failures: failed, errors: error, skipped };
}

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}

function attributes(values: Record<string, string | number>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [`@${name}`, String(value)]));
}

function element(name: string, content: object): string {
  return `${builder.build({ [name]: content })}\n`;
}

function startTag(name: string, values: Record<string, string | number>): string {
  return element(name, attributes(values)).replace(`</${name}>`, '');
}
