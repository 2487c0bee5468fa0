// Flaky or broken: how a task ended in its other repeats and in earlier runs.
import type { Shot } from '../../core/results.js';
import { describeOutcomes, NOT_RUN, OUTCOME_WORDS, outcomeFor } from '../outcomes.js';
import type { LastPass } from '../page-data.js';
import type { Task } from './blocks.js';
import { Section } from './parts.js';
import { Picture } from './picture.js';
import { hashOf, type View } from './view-state.js';

const SYMBOLS = { passed: '✓', retried: '↻', failed: '✗', error: '!', flaky: '~' };

/** A small strip for the list, oldest first. */
export function RecentOutcomes({ letters }: { letters: string | undefined }) {
  if (!letters) return null;
  const outcomes = [...letters.replaceAll(NOT_RUN, '')].reverse().map(outcomeFor);
  const label = `Earlier runs: ${describeOutcomes(outcomes)}`;
  return (
    <span class="strip" role="img" aria-label={label} title={label}>
      {outcomes.map((outcome) => (
        <i class={outcome} />
      ))}
    </span>
  );
}

/** `runs` are the ids that the task's letters stand for. */
export function Outcomes({ task, runs = [], view }: { task: Task; runs?: string[]; view: View }) {
  const { history = '', repeats } = task;
  const earlier = [...history]
    .flatMap((letter, index) => {
      const outcome = outcomeFor(letter);
      return outcome ? { outcome, run: runs[index] } : [];
    })
    .reverse();
  if (earlier.length === 0 && !repeats) return null;
  return (
    <div class="outcomes">
      {repeats && (
        <section aria-label="Repeats">
          <h3>Repeats</h3>
          {repeats.map((each) => (
            <a
              class={each.outcome ?? 'skipped'}
              href={hashOf({ ...view, task: each.id, step: '' })}
              aria-current={each === task}
              aria-label={`Repeat ${each.repeat}, ${each.status}`}
            >
              {each.repeat}
            </a>
          ))}
          <small>{describeOutcomes(repeats.map(({ outcome }) => outcome))}</small>
        </section>
      )}
      {earlier.length > 0 && (
        <section aria-label="Earlier runs">
          <h3>Earlier runs</h3>
          {earlier.map(({ outcome, run }) => {
            const label = `Run ${run} ${OUTCOME_WORDS[outcome]}`;
            return (
              <span class={outcome} role="img" aria-label={label} title={label}>
                {SYMBOLS[outcome]}
              </span>
            );
          })}
          <small>
            {describeOutcomes(earlier.map(({ outcome }) => outcome))}
            {earlier.length > 1 && ' (oldest first)'}
          </small>
        </section>
      )}
    </div>
  );
}

export function Comparison({ lastPass, shot }: { lastPass: LastPass; shot: Shot }) {
  const { run, repeat, startedAt, step } = lastPass;
  const when = run ? `${new Date(startedAt).toLocaleString()}, run ${run}` : `repeat ${repeat} of this run`;
  return (
    <Section title="Beside the last pass">
      <div class="pictures">
        <Picture image={lastPass.shot} caption={`Last passed: ${when}, at ${step}`} tone="passed" />
        <Picture image={shot} caption="This time" tone="failed" />
      </div>
    </Section>
  );
}
