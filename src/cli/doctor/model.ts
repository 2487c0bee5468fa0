import { messageOf, TaskError } from '../../core/errors.js';
import type { ModelSettings } from '../../core/settings.js';
import { formatDuration } from '../../core/values/duration.js';
import { strictObject } from '../../model/dialect.js';
import { Model, type Prompt } from '../../model/index.js';
import type { Finding } from './finding.js';

const PATIENCE_MS = 60_000;
const VARIABLES = 'TASKRUN_MODEL, OPENAI_API_KEY and OPENAI_BASE_URL';

const PING: Prompt<true> = {
  purpose: 'doctor',
  system: 'Reply with this JSON and nothing else: {"ready": true}',
  user: 'Are you ready?',
  schema: strictObject({ ready: { type: 'boolean' } }),
  read: () => true,
};

/** Asks one tiny question, in the way that a run would. */
export async function examineModel(settings?: ModelSettings): Promise<Finding> {
  if (!settings) {
    const detail = 'None is set. Specs with written steps and checks need none.';
    return { subject: 'Model', state: 'note', detail, remedy: `To use one, set ${VARIABLES}.` };
  }
  const patience = new AbortController();
  setTimeout(() => patience.abort(new TaskError('TIMEOUT', 'No answer.')), PATIENCE_MS).unref();
  const model = new Model(settings).forTask({
    limits: { step: PATIENCE_MS, task: PATIENCE_MS, steps: 0, modelCalls: 10 },
    signal: patience.signal,
    redact: (text) => text,
    onCall() {},
  });
  const started = performance.now();
  try {
    await model.ask(PING);
    const detail = `${settings.name} answered in ${formatDuration(performance.now() - started)}`;
    return { subject: 'Model', state: 'ok', detail };
  } catch (error) {
    const remedy = `Check ${VARIABLES}, in the environment or in .env.`;
    return { subject: 'Model', state: 'missing', detail: messageOf(error), remedy };
  }
}
