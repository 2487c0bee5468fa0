// The page script of `taskrun record`: the usual one, and the recorder on top of it.
import '../main.js';
import type { RecorderState } from '../../core/recording.js';
import { intercept } from '../activity/jobs.js';
import { decideNow, send, state } from './channel.js';
import { recordFiles } from './files.js';
import { watchHovering } from './hover.js';
import { recordKeys } from './keys.js';
import { addPicker } from './picker.js';
import { recordPointer } from './pointer.js';
import { addToolbar, drawToolbar } from './toolbar.js';
import { recordTyping } from './typing.js';
import { recordViews, sendView } from './views.js';

const recorder = {
  update(given: RecorderState): void {
    Object.assign(state, { mode: undefined }, given);
    drawToolbar();
    send();
  },
  /** Sends all that is still open. */
  flush(): void {
    decideNow();
    sendView();
  },
};

declare global {
  interface Window {
    __taskrunRecorder?: typeof recorder;
  }
}

/** The person answers these. Leaving one unanswered is what a run does by default. */
function recordDialogs(): void {
  for (const name of ['confirm', 'prompt'] as const)
    intercept(window, name, (proceed, args) => {
      decideNow();
      const answer = proceed(args);
      if (answer !== null && answer !== false)
        send({ type: 'dialog', answer: answer === true ? undefined : String(answer) });
      return answer;
    });
}

if (!window.__taskrunRecorder) {
  Object.defineProperty(window, '__taskrunRecorder', { value: recorder });
  // In the order in which they must hear an event.
  addToolbar();
  addPicker();
  recordViews();
  recordTyping();
  recordPointer();
  recordKeys();
  recordFiles();
  recordDialogs();
  watchHovering();
}
