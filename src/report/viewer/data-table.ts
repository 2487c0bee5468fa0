// A spec's rows and data as one table, with the lines and columns of its CSV file.
import type { TaskData } from '../page-data.js';
import { type Cell, recordsOf } from '../records.js';
import type { Task } from './blocks.js';

export interface Line {
  task: Task;
  cells: Map<string, Cell>;
  downloads?: string[];
}

export interface Table {
  columns: string[];
  lines: Line[];
  isPartial: boolean;
}

/** `data` is in the order of `tasks`. What a task that did not pass had read is not proven, and is left out. */
export function tableOf(tasks: Task[], data: (TaskData | undefined)[]): Table {
  const proven = (task: Task, index: number) => (task.status === 'passed' ? data[index] : undefined);
  const lines = tasks.flatMap((task, index) =>
    recordsOf({ row: task.row, repeat: task.repeat, data: proven(task, index)?.data ?? {} }).map((cells) => ({
      task,
      cells,
      downloads: data[index]?.downloads,
    })),
  );
  const columns = new Set<string>();
  for (const { cells } of lines) for (const column of cells.keys()) columns.add(column);
  return {
    columns: [...columns],
    lines,
    isPartial: tasks.some((task, index) => proven(task, index)?.isPartial),
  };
}

export function textOf({ task, cells }: Line): string {
  return [...cells.values(), task.problem].join('\n');
}

export interface Order {
  column: string;
  direction: 'ascending' | 'descending';
}

export function sorted(lines: Line[], order?: Order): Line[] {
  if (!order) return lines;
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  const sign = order.direction === 'ascending' ? 1 : -1;
  const keyed = lines.map((line) => ({ line, value: line.cells.get(order.column) ?? '' }));
  // A row file's numbers are texts, and the collator knows neither signs nor fractions.
  const areNumbers = keyed.every(({ value }) => !Number.isNaN(Number(value)));
  const filled = keyed.filter(({ value }) => value !== '');
  filled.sort(
    ({ value: a }, { value: b }) => sign * (areNumbers ? Number(a) - Number(b) : compare(`${a}`, `${b}`)),
  );
  return [...filled, ...keyed.filter(({ value }) => value === '')].map(({ line }) => line);
}
