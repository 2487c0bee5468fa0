import type { StepResult, Via } from '../../core/results.js';
import { formatDuration } from '../../core/values/duration.js';
import { causeIn } from '../findings.js';
import { stepTitle } from '../wording.js';
import { Checks } from './evidence.js';
import { Text } from './parts.js';
import { Requests } from './requests.js';
import { Screenshot } from './screenshot.js';

const FOUND_BY: Partial<Record<Via, string>> = {
  lock: 'The lock file',
  healed: 'Healing: the target had changed',
  model: 'The model',
};

/** `pictured` is the latest step, up to this one, that has a screenshot. */
export function StepDetail({ step, pictured }: { step: StepResult; pictured: StepResult | undefined }) {
  const { url, chain, via, retried, notes, error, checks } = step;
  return (
    <section class="step" aria-label="Step">
      <h4>
        {stepTitle(step)} <code>{step.at}</code>
      </h4>
      <Phases step={step} />
      {pictured?.shot && (
        <Screenshot
          key={pictured.shot.path}
          shot={pictured.shot}
          caption={`${pictured.shot.moment === 'before' ? 'Just before' : 'After'} ${pictured === step ? 'this step' : `an earlier step, ${pictured.name}`}`}
        />
      )}
      <dl>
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
