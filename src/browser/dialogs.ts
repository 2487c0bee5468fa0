import type { Dialog } from 'playwright';
import { quoted } from '../core/text.js';

/** Answers a JavaScript dialog, which stops its page until then. Gives what to tell the reader. */
export function answerDialog(dialog: Dialog, confirms: boolean, answer?: string): string | undefined {
  const asks = dialog.type() === 'confirm' || dialog.type() === 'prompt';
  const accepts = !asks || confirms;
  // The page may close before its dialog is answered.
  (accepts ? dialog.accept(answer ?? dialog.defaultValue()) : dialog.dismiss()).catch(() => {});
  if (dialog.type() === 'beforeunload')
    return 'The page asked not to be left, as it does when it has unsaved changes. It was left all the same.';
  const outcome = !asks ? 'Closed' : accepts ? 'Accepted' : 'Dismissed';
  const remedy =
    dialog.type() === 'prompt' ? 'To fill it in, add "answer"' : 'To confirm it, add "dialog: accept"';
  return `${outcome} the dialog ${quoted(dialog.message())}.${accepts ? '' : ` ${remedy} to the step.`}`;
}
