import { formatPosition } from '../core/source.js';
import { counted } from '../core/text.js';
import { loggable } from '../report/printable.js';
import type { Audit, Finding } from './audit.js';

export const withOutcome = (audits: Audit[], outcome: Finding['outcome']) =>
  audits.flatMap(({ findings }) => findings).filter((finding) => finding.outcome === outcome);

function describeFinding({ name, outcome, tried, missed, at, suggestion }: Finding): string[] {
  const share = tried > 1 ? ` (in ${missed} of ${tried} tasks)` : '';
  if (outcome === 'partly')
    return [
      `  PARTLY    ${name}${share}`,
      "            In those tasks, the mutated data looks like another task's real result.",
    ];
  const lines = [`  ${outcome === 'undecided' ? 'UNDECIDED' : 'SURVIVED '} ${name}${share}`];
  if (at) lines.push(`Only a run can show whether ${formatPosition(at)} catches it.`);
  if (!suggestion) lines.push('No criterion was found that catches it and holds on all the real data.');
  else if (suggestion.catches === missed) lines.push(`caught by ${suggestion.line.slice(2)}`);
  else lines.push(`caught in ${suggestion.catches} of them by ${suggestion.line.slice(2)}`);
  return lines.map((line, index) => (index > 0 ? `            ${line}` : line));
}

export function describeAudit(audit: Audit, { verbose = false } = {}): string {
  const { spec, run, findings, notAudited, gaps } = audit;
  const sample = run && run.sampled < run.passed ? `, ${run.sampled} of them sampled` : '';
  const lines = [
    run ? `${spec.path} (run ${run.id}, ${counted(run.passed, 'passed task')}${sample})` : spec.path,
  ];
  const caught = withOutcome([audit], 'caught');
  if (notAudited) lines.push(`  NOT AUDITED. ${notAudited.message}`);
  else lines.push(`  Caught ${caught.length} of ${counted(findings.length, 'mutation')}.`);
  if (verbose) lines.push(...caught.map(({ name }) => `  caught    ${name}`));
  lines.push(...findings.filter(({ outcome }) => outcome !== 'caught').flatMap(describeFinding));

  const criteria = [...new Set(findings.flatMap(({ suggestion }) => suggestion?.line ?? []))];
  if (criteria.length > 0) lines.push('', '  Add to `accept`:', ...criteria.map((line) => `  ${line}`), '');
  if (run && gaps.length > 0) lines.push('  Not audited:', ...gaps.map((gap) => `    ${gap}`));
  return loggable(`${lines.join('\n').trimEnd()}\n`);
}

export function describeTotals(audits: Audit[]): string {
  const left = audits.filter(({ notAudited }) => notAudited).length;
  const count = (outcome: Finding['outcome']) => withOutcome(audits, outcome).length;
  const [survived, undecided, partly] = [count('survived'), count('undecided'), count('partly')];
  if (left === audits.length) return 'Nothing could be audited.';
  const tried = audits.flatMap(({ findings }) => findings).length;
  return [
    `${survived} of ${counted(tried, 'mutation')} survived in ${counted(audits.length - left, 'spec')}.`,
    undecided && `${undecided} undecided.`,
    partly && `${partly} partly caught.`,
    left && `${counted(left, 'spec')} not audited.`,
  ]
    .filter(Boolean)
    .join(' ');
}
