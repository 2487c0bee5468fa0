// Some drop-downs do not hold their choice: they act on it, or show it beside them.
import { unlessGone } from '../browser/page/errors.js';
import { callFrame } from '../browser/page/injected-script.js';
import { sentSince } from '../core/requests/refused-writes.js';
import { nameKey } from '../core/text.js';
import { vocabulary } from '../core/words/index.js';
import type { Option } from '../injected/dom/control-state.js';
import type { ControlContext } from '../steps/context.js';
import { carries } from './text.js';

function complains(line: string, offered: Option[]): boolean {
  const rest = offered.reduce((text, { label }) => text.replaceAll(label, ''), line);
  return vocabulary.has('popupError', rest) || vocabulary.has('choiceRefused', rest);
}

/** Whether a line names this option and nothing but options, perhaps after a caption or with a cross. */
export function statesChoice(line: string, label: string, offered: Option[]): boolean {
  const known = new Set([label, ...offered.map((each) => each.label)].map(nameKey));
  const texts = [line, line.replace(/^[^:：]*[:：]/, '')].map((text) => text.replace(/[×✕]/g, ''));
  const readings = texts
    .flatMap((text) => [[text], text.split(/[,;、]/)])
    .map((pieces) => pieces.map(nameKey));
  const isStated = readings.some(
    (keys) => keys.includes(nameKey(label)) && keys.every((key) => known.has(key)),
  );
  return isStated && !complains(line, offered);
}

/** Tells a select that is done with the choice from one that refused it. `earlier` counts the requests before. */
export async function hasActed(
  chosen: Option[],
  offered: Option[],
  earlier: number,
  { element, browser: { requests }, deadline }: ControlContext,
): Promise<boolean> {
  const effect = await unlessGone(callFrame(element.frame, deadline, 'commandEffect'));
  if (!effect || effect.hasAlert || effect.lines.some((line) => complains(line, chosen))) return false;
  if (chosen.every(({ label }) => effect.lines.some((line) => statesChoice(line, label, offered))))
    return true;
  const isSent = ({ value }: Option) =>
    requests.entries.slice(earlier).some((entry) => carries(entry, value));
  return (
    !effect.isFormField &&
    (effect.hasChanged || chosen.every(isSent) || sentSince(earlier, requests) === 'write')
  );
}
