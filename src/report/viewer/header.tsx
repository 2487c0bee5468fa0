import { formatDuration } from '../../core/values/duration.js';
import type { PageOverview } from '../page-data.js';
import { describeUsage, headline, STATUS_MEANINGS, STATUSES } from '../wording.js';
import { Mark } from './parts.js';
import { hashOf } from './view-state.js';

export function Header({ overview, showsData }: { overview: PageOverview; showsData: boolean }) {
  const { counts, unfinished, missing, model, warnings, tables } = overview;
  const worst = STATUSES.find((status) => counts[status] > 0) ?? 'skipped';
  const verdict = unfinished && worst !== 'failed' ? 'error' : worst;
  return (
    <header>
      <h1>
        <Mark status={verdict} /> {headline(overview)}
      </h1>
      {tables.length > 0 && (
        <div class="tabs">
          <a href={hashOf({})} aria-current={!showsData && 'page'}>
            Tasks
          </a>
          <a href={hashOf({ view: 'data' })} aria-current={showsData && 'page'}>
            Data
          </a>
        </div>
      )}
      <ul class="facts">
        <li>{formatDuration(overview.ms)}</li>
        <li>{model.calls > 0 ? describeUsage(model) : 'No model calls'}</li>
        <li>{new Date(overview.startedAt).toLocaleString()}</li>
        <li>taskrun {overview.id}</li>
      </ul>
      {counts.error > 0 && (
        <ul class="facts legend">
          {STATUSES.slice(0, 2).map(
            (status) =>
              counts[status] > 0 && (
                <li>
                  <b class={status}>{status}</b> {STATUS_MEANINGS[status]}
                </li>
              ),
          )}
        </ul>
      )}
      {[unfinished, ...warnings].map((text) => text && <p class="notice">{text}</p>)}
      <div class="bar" aria-hidden="true">
        {STATUSES.map(
          (status) => counts[status] > 0 && <i class={status} style={{ flexGrow: counts[status] }} />,
        )}
        {missing > 0 && <i style={{ flexGrow: missing }} />}
      </div>
    </header>
  );
}
