import { useMemo, useState } from 'preact/hooks';
import { counted } from '../../core/text.js';
import { shorten } from '../wording.js';
import { loadData, type Report } from './blocks.js';
import { PartialNotice } from './data.js';
import { type Line, type Order, sorted, type Table, tableOf, textOf } from './data-table.js';
import { hasState, SearchBox, StateChips, searcher } from './filters.js';
import { FileLinks, Mark, Text, useLoaded, usePages } from './parts.js';
import { type ChangeView, hashOf, type View } from './view-state.js';

const MAX_CELL_LENGTH = 2000;
const LOADING: Table = { columns: [], lines: [], isPartial: false };

/** One spec's rows and data in a table. */
export function DataPage({ report, view, change }: { report: Report; view: View; change: ChangeView }) {
  const { tables, files } = report.overview;
  const spec = tables.find((each) => each === view.spec) ?? tables[0];
  const tasks = useMemo(() => report.tasks.filter((task) => task.spec === spec), [report, spec]);
  const table = useLoaded(tasks, async (own) => tableOf(own, await loadData(own))) ?? LOADING;
  const [order, setOrder] = useState<Order>();
  const search = useMemo(() => searcher(sorted(table.lines, order), textOf), [table, order]);
  const found = useMemo(() => search(view.q), [search, view.q]);
  const foundTasks = useMemo(() => [...new Set(found.map(({ task }) => task))], [found]);
  const shown = useMemo(() => found.filter(({ task }) => hasState(task, view.status)), [found, view.status]);
  const paths = files.filter((file) => file.spec === spec).map(({ path }) => path);
  return (
    <main class="data">
      <search>
        {tables.length > 1 && (
          <select
            aria-label="Spec"
            value={spec}
            onChange={(event) => change({ spec: event.currentTarget.value, status: '' })}
          >
            {tables.map((each) => (
              <option value={each}>{each}</option>
            ))}
          </select>
        )}
        <SearchBox view={view} onChange={change} placeholder="Search rows and data" />
        <StateChips tasks={tasks} found={foundTasks} view={view} onChange={change} />
        <output>{table === LOADING ? 'Loading…' : counted(shown.length, 'line')}</output>
        <FileLinks paths={paths} />
      </search>
      {table.isPartial && <PartialNotice paths={paths} />}
      {table !== LOADING && <Lines table={table} lines={shown} order={order} onOrder={setOrder} />}
    </main>
  );
}

interface LinesProps {
  table: Table;
  lines: Line[];
  order?: Order;
  onOrder(order: Order): void;
}

function Lines({ table, lines, order, onOrder }: LinesProps) {
  const [page, more] = usePages(lines);
  const [hasProblems, hasDownloads] = useMemo(
    () => [table.lines.some(({ task }) => task.problem), table.lines.some(({ downloads }) => downloads)],
    [table],
  );
  const directionOf = (column: string) => (order?.column === column ? order.direction : undefined);
  const orderBy = (column: string) =>
    onOrder({ column, direction: directionOf(column) === 'ascending' ? 'descending' : 'ascending' });
  return (
    <div class="sheet">
      <table class="records" aria-label="Data">
        <thead>
          <tr>
            <th scope="col">Task</th>
            {table.columns.map((column) => (
              <th scope="col" aria-sort={directionOf(column)}>
                <button type="button" onClick={() => orderBy(column)}>
                  {column}
                </button>
              </th>
            ))}
            {hasDownloads && <th scope="col">Downloads</th>}
            {hasProblems && <th scope="col">Problem</th>}
          </tr>
        </thead>
        <tbody>
          {page.map(({ task, cells, downloads }) => (
            <tr>
              <th scope="row">
                <a href={hashOf({ task: task.id })}>
                  <Mark status={task.status} /> Open
                </a>
              </th>
              {table.columns.map((column) => (
                <td>
                  <div>
                    <Text text={shorten(String(cells.get(column) ?? ''), MAX_CELL_LENGTH)} />
                  </div>
                </td>
              ))}
              {hasDownloads && <td>{downloads && <FileLinks paths={downloads} />}</td>}
              {hasProblems && (
                <td class={`problem ${task.status}`}>
                  <div>{task.problem}</div>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {lines.length === 0 && <p class="empty">No line matches.</p>}
      {more}
    </div>
  );
}
