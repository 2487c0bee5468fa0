import type { CheckResult, Judgement } from '../../core/results.js';
import type { Finding } from '../findings.js';
import { Mark } from './parts.js';
import { Picture } from './picture.js';

export function Findings({ findings }: { findings: Finding[] }) {
  return findings.map(({ message, at, source, ...evidence }) => (
    <div class="finding">
      <p>{message}</p>
      <Evidence {...evidence} />
      {at && (
        <p class="source">
          <code>{at}</code> {source && <code>{source.trim()}</code>}
        </p>
      )}
    </div>
  ));
}

export function Checks({ checks }: { checks: CheckResult[] }) {
  return (
    <ul class="checks">
      {checks.map((check) => (
        <li>
          <Mark status={check.status} />
          <div class="text">
            <strong>{check.name}</strong> <code>{check.at}</code>
            <Evidence {...check} />
            {check.images && (
              <div class="pictures">
                {check.images.map((image) => (
                  <Picture image={image} caption={image.label} />
                ))}
              </div>
            )}
          </div>
        </li>
      ))}
    </ul>
  );
}

function Evidence({ expected, actual, judge }: Pick<Finding, 'expected' | 'actual' | 'judge'>) {
  return (
    <dl>
      {expected !== undefined && [<dt>Expected</dt>, <dd>{expected}</dd>]}
      {actual !== undefined && [<dt>Actual</dt>, <dd>{actual}</dd>]}
      {judge && [
        <dt>Judge</dt>,
        <Verdict {...judge} reason={actual?.includes(judge.reason ?? '') ? undefined : judge.reason} />,
      ]}
    </dl>
  );
}

function Verdict({ reason, quote, reused, unquoted }: Judgement) {
  return (
    <dd>
      {quote && <blockquote>{quote}</blockquote>}
      {reason && <div>{reason}</div>}
      {reused && <span class="badge">reused from the lock file</span>}
      {unquoted && <span class="badge warning">unquoted: judged from a screenshot</span>}
      {!quote && !unquoted && <span class="badge">no quote</span>}
    </dd>
  );
}
