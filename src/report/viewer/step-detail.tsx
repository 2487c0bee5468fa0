import type { RequestResult, StepResult, Via } from '../../core/results.js';
import { counted } from '../../core/text.js';
import { formatDuration } from '../../core/values/duration.js';
import { causeIn } from '../findings.js';
import { stepTitle } from '../wording.js';
import { Checks } from './evidence.js';
import { Text } from './parts.js';
import { Picture } from './picture.js';

const FOUND_BY: Partial<Record<Via, string>> = {
  lock: 'The lock file',
  healed: 'Healing: the target had changed',
  model: 'The model',
};

/** `screenshotStep` is the latest step, up to this one, that has a screenshot. */
export function StepDetail({
  step,
  screenshotStep,
}: {
  step: StepResult;
  screenshotStep: StepResult | undefined;
}) {
  const { url, chain, via, retried, notes, error, checks } = step;
  return (
    <section class="step" aria-label="Step">
      <h4>
        {stepTitle(step)} <code>{step.at}</code>
      </h4>
      <Phases step={step} />
      {screenshotStep?.shot && (
        <Picture
          key={screenshotStep.shot.path}
          image={screenshotStep.shot}
          caption={`${screenshotStep.shot.moment === 'before' ? 'Just before' : 'After'} ${screenshotStep === step ? 'this step' : `an earlier step, ${screenshotStep.name}`}`}
        />
      )}
      <dl>
        {step.input !== undefined && [<dt>Value</dt>, <dd>{step.input || <i>empty</i>}</dd>]}
        {url && <Fact label="Ended on" values={[url]} />}
        {chain && <Chain {...chain} />}
        <Fact label="Found by" values={[FOUND_BY[via]]} />
        <Fact label="Retried" values={retried?.map((why, index) => `Attempt ${index + 1}: ${why}`)} />
        <Fact label="Notes" values={notes} />
        <Fact label="Failure" values={[(error && causeIn(error, checks)) || undefined]} />
      </dl>
      {checks && step.id !== 'accept' && <Checks checks={checks} />}
      <Requests step={step} />
    </section>
  );
}

function Phases({ step: { phases, status } }: { step: StepResult }) {
  return (
    <ol class="phases" aria-label="Phases">
      {phases.map(({ phase, ms }, index) => (
        <li class={index === phases.length - 1 && status !== 'passed' ? status : undefined}>
          {phase} <time>{formatDuration(ms)}</time>
        </li>
      ))}
    </ol>
  );
}

function Chain({ entries, winner }: NonNullable<StepResult['chain']>) {
  return (
    <>
      <dt>Target</dt>
      {entries.map((entry, index) => (
        <dd class={index === winner ? undefined : 'unused'}>
          <code>{entry}</code>{' '}
          {index === winner && entries.length > 1 && <span class="badge passed">used</span>}
          {index < winner && <span class="badge warning">passed over</span>}
        </dd>
      ))}
    </>
  );
}

function Fact({ label, values = [] }: { label: string; values?: (string | undefined)[] }) {
  const texts = values.filter((value) => value !== undefined);
  if (texts.length === 0) return null;
  return (
    <>
      <dt>{label}</dt>
      {texts.map((text) => (
        <dd>
          <Text text={text} />
        </dd>
      ))}
    </>
  );
}

function Requests({ step: { requests, moreRequests } }: { step: StepResult }) {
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
      <span class={refusal ? 'badge failed' : 'badge'}>{refusal ?? status ?? 'no response'}</span>{' '}
      {ms !== undefined && <time>{formatDuration(ms)}</time>}
      {body && <pre>{body}</pre>}
    </li>
  );
}
