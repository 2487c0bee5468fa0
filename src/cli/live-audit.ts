import { auditLive, describeLiveAudit, type LiveAudit } from '../audit/live.js';
import { UsageError } from '../core/errors.js';
import { mayAct } from '../machine/compile.js';
import { loggable } from '../report/printable.js';
import { loadProject, type ProjectOptions } from '../spec/index.js';
import { EXIT } from './command.js';
import { interruptSignal } from './terminal.js';

export async function runLiveAudit(options: ProjectOptions, mayRepeat = false): Promise<number> {
  if (options.files.length === 0)
    throw new UsageError('Name the specs to audit, as in `taskrun audit --live specs/order.yaml`.');
  const { specs, settings } = await loadProject({ ...options, purpose: 'run' });
  const unsafe = specs.filter((spec) => !mayRepeat && !spec.pacing.repeatable && mayAct(spec));
  if (unsafe.length > 0)
    throw new UsageError(
      `--live does a spec's real actions again, once for each write. If that is safe, add \`repeatable: true\` to ${unsafe.map(({ path }) => path).join(', ')}, or pass --repeat-actions.`,
    );
  const signal = interruptSignal('Stopping the audit.');
  const audits: LiveAudit[] = [];
  for (const spec of specs) {
    if (signal.aborted) break;
    const audit = await auditLive(spec, settings, signal);
    console.log(loggable(describeLiveAudit(audit)));
    audits.push(audit);
  }
  if (signal.aborted) return EXIT.interrupted;
  const outcomes = audits.flatMap(({ findings }) => findings.map(({ outcome }) => outcome));
  if (outcomes.includes('survived')) return EXIT.failed;
  const isUnjudged =
    outcomes.length === 0 || outcomes.includes('undecided') || audits.some(({ hasFailed }) => hasFailed);
  return isUnjudged ? EXIT.error : EXIT.ok;
}
