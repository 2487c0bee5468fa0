import { isAbsolute, relative, resolve } from 'node:path';
import type { TaskResult } from '../core/results.js';
import { describeFinding, parsePosition } from './failure-text.js';
import { findingsOf } from './findings.js';
import { loggable } from './printable.js';
import { describeNotice, mockNotices, noticesOf, retryNotices, taskTitle } from './wording.js';

/** Workflow commands that put a task's failures and notices on the spec's lines. */
export function annotations(result: TaskResult, workspace = '.'): string[] {
  const annotate = (level: 'error' | 'warning', at: string | undefined, message: string) => {
    const position = parsePosition(at);
    const file = position?.file ?? result.spec;
    const properties = {
      file: isAbsolute(file) ? file : relative(workspace, resolve(file)).replaceAll('\\', '/'),
      ...(position && { line: position.line, col: position.column }),
      title: taskTitle(result),
    };
    const list = Object.entries(properties).map(([key, value]) => `${key}=${encode(`${value}`, /[%\n:,]/g)}`);
    return `::${level} ${list.join(',')}::${encode(message, /[%\n]/g)}`;
  };
  return [
    ...findingsOf(result).map((finding) => annotate('error', finding.at, describeFinding(finding))),
    ...mockNotices(result).map((text) => annotate('warning', undefined, `mocked: ${text}`)),
    ...retryNotices(result).map((text, index) =>
      annotate('warning', result.retried?.[index]?.at, `retried: ${text}`),
    ),
    ...result.steps
      .flatMap(noticesOf)
      .map((notice) => annotate('warning', notice.step.at, describeNotice(notice))),
  ];
}

function encode(text: string, special: RegExp): string {
  return loggable(text).replace(special, encodeURIComponent);
}
