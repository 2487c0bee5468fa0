import { formatPosition } from '../core/source.js';
import { counted } from '../core/text.js';
import { loggable } from '../report/printable.js';
import type { Audit, Finding } from './audit.js';

export const withOutcome = (audits: Audit[], outcome: Finding['outcome']) =>
  audits.flatMap(({ findings }) => findings).filter((finding) => finding.outcome === outcome);

function describeFinding({ name, outcome, tried, missed, at, remedy }: Finding): string[] {
  const share = tried > 1 ? ` (in ${missed} of ${tried} tasks)` : '';
  if (outcome === 'partly')
    return [
      `  PARTLY    ${name}${share}`,
      '            There it looks like the real result of another task.',
    ];
  const lines = [`  ${outcome === 'open' ? 'UNDECIDED' : 'SURVIVED '} ${name}${share}`];
  if (at) lines.push(`Only a run can show whether ${formatPosition(at)} catches it.`);
  if (!remedy) lines.push('No criterion was found that catches it and holds on all the real data.');
  else if (remedy.catches === missed) lines.push(`caught by ${remedy.line.slice(2)}`);
  else lines.push(`caught in ${remedy.catches} of them by ${remedy.line.slice(2)}`);
  return lines.map((line, index) => (index > 0 ? `            ${line}` : line));
}

export function describeAudit(audit: Audit, { verbose = false } = {}): string {
  const { spec, run, findings, obstacle, gaps } = audit;
  const sample = run && run.sampled < run.passed ? `, ${run.sampled} of them spoiled` : '';
  const lines = [
    run ? `${spec.path} (run ${run.id}, ${counted(run.passed, 'passed task')}${sample})` : spec.path,
  ];
  const caught = withOutcome([audit], 'caught');
  if (obstacle) lines.push(`  NOT AUDITED. ${obstacle.message}`);
  else lines.push(`  Caught ${caught.length} of ${counted(findings.length, 'spoiling')}.`);
  if (verbose) lines.push(...caught.map(({ name }) => `  caught    ${name}`));
  lines.push(...findings.filter(({ outcome }) => outcome !== 'caught').flatMap(describeFinding));

  const criteria = [...new Set(findings.flatMap(({ remedy }) => remedy?.line ?? []))];
  if (criteria.length > 0) lines.push('', '  Add to `accept`:', ...criteria.map((line) => `  ${line}`), '');
  if (run && gaps.length > 0) lines.push('  Not audited:', ...gaps.map((gap) => `    ${gap}`));
  return loggable(`${lines.join('\n').trimEnd()}\n`);
}

export function describeTotals(audits: Audit[]): string {
  const left = audits.filter(({ obstacle }) => obstacle).length;
  const [survived, open, partly] = (['survived', 'open', 'partly'] as const).map(
    (outcome) => withOutcome(audits, outcome).length,
  );
  if (left === audits.length) return 'Nothing could be audited.';
  const tried = audits.flatMap(({ findings }) => findings).length;
  return [
    `${survived} of ${counted(tried, 'spoiling')} survived in ${counted(audits.length - left, 'spec')}.`,
    open && `${open} undecided.`,
    partly && `${partly} partly caught.`,
    left && `${counted(left, 'spec')} not audited.`,
  ]
    .filter(Boolean)
    .join(' ');
}
