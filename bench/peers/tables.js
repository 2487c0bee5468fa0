import { median, timeRatio } from './numbers.js';

export function markdown(rows) {
  const cells = rows.map((row) => rows[0].map((_, column) => String(row[column] ?? '')));
  const widths = cells[0].map((_, column) => Math.max(3, ...cells.map((row) => row[column].length)));
  const [head, ...body] = cells.map((row) => row.map((cell, column) => cell.padEnd(widths[column])));
  const rule = widths.map((width) => '-'.repeat(width));
  return [head, rule, ...body].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

const time = (seconds) => seconds.toFixed(seconds < 1 ? 3 : 2);
const secondsOf = (runs) => runs.map(({ seconds }) => seconds);
const sumOf = (calls, key) => calls.reduce((sum, call) => sum + call[key], 0);

const TIME_COLUMNS = {
  rounds: (runs) => runs.length,
  'median, s': (runs) => time(median(secondsOf(runs))),
  'range, s': (runs) => `${time(Math.min(...secondsOf(runs)))} to ${time(Math.max(...secondsOf(runs)))}`,
};

const busiest = (runs) => runs.map(({ calls = [] }) => calls).sort((a, b) => b.length - a.length)[0];

function countOf(calls) {
  const purposes = calls.map(({ purpose }) => purpose);
  const kinds = [...new Set(purposes)].map(
    (kind) => `${purposes.filter((each) => each === kind).length} ${kind}`,
  );
  return kinds.length > 1 ? `${calls.length} (${kinds.join(', ')})` : calls.length;
}

const MODEL_COLUMNS = {
  'model calls': (runs) => runs[0].calls && countOf(busiest(runs)),
  'characters sent': (runs) => runs[0].calls && sumOf(busiest(runs), 'characters').toLocaleString('en'),
  'images sent': (runs) => runs[0].calls && sumOf(busiest(runs), 'images'),
};

export function partTable(part, runners, { runs, errors }) {
  const base = runs[part.base];
  const columns = {
    ...TIME_COLUMNS,
    ...(base && { [`times ${part.base}`]: (own) => timeRatio(own, base).toFixed(2) }),
    ...(runners.some(({ answer }) => answer) && MODEL_COLUMNS),
    ...part.columns,
  };
  const rows = runners.map(({ id, label }) =>
    errors[id] ? [label, 'error'] : [label, ...Object.values(columns).map((cell) => cell(runs[id]))],
  );
  return `### ${part.title}\n\n${markdown([['runner', ...Object.keys(columns)], ...rows])}\n`;
}

export function targetTable(targets) {
  const rows = targets.map(({ work, value, most, least }) => {
    const target = most ? `at most ${most}` : `at least ${least}`;
    if (value === undefined) return [work, target, '', 'not measured'];
    const isMet = most ? value <= most : value >= least;
    return [work, target, Number(value.toFixed(2)), isMet ? 'met' : 'missed'];
  });
  return `### Targets\n\n${markdown([['work', 'target', 'measured', 'result'], ...rows])}\n`;
}
