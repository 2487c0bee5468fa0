import type { RequestResult, StepResult } from '../../core/results.js';
import { counted } from '../../core/text.js';
import { formatDuration } from '../../core/values/duration.js';

export function Requests({ step: { requests, moreRequests } }: { step: StepResult }) {
  if (!requests) return null;
  return (
    <section class="requests" aria-label="Requests">
      <h5>Requests</h5>
      <ul>
        {requests.map((request) => (
          <Request {...request} />
        ))}
      </ul>
      {moreRequests && <p>And {counted(moreRequests, 'other request')}.</p>}
    </section>
  );
}

function Request({ method, address, status, ms, refusal, body }: RequestResult) {
  return (
    <li>
      <code>
        {method} {address}
      </code>{' '}
      <span class={refusal ? 'badge failed' : 'badge'}>{refusal ?? status ?? 'no answer'}</span>{' '}
      {ms !== undefined && <time>{formatDuration(ms)}</time>}
      {body && <pre>{body}</pre>}
    </li>
  );
}
