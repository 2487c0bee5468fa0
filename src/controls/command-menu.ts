// Some drop-downs do not hold their choice: they act on it, or show it beside them.
import { sentSince } from '../core/requests/refused-writes.js';
import { hasPhrase, hasWords, nameKey } from '../core/text.js';
import { vocabulary } from '../core/words/index.js';
import type { Option } from '../injected/dom/control-state.js';
import type { CommandEffect } from '../injected/widgets/command-menu.js';
import type { ControlContext, StepContext } from '../steps/context.js';
import { carries } from './text.js';

export type ChoiceContext = ControlContext & Pick<StepContext, 'step' | 'spec' | 'scope' | 'task'>;

const CAPTION = /^[^:：]*(?=[:：])/;

function complains(line: string, offered: Option[]): boolean {
  return vocabulary.has(
    'popupError',
    offered.reduce((text, { label }) => text.replaceAll(label, ''), line),
  );
}

/**
 * Whether a line names this option and nothing but options, perhaps with a cross, or after a caption that is among
 * the `earlier` texts. A new caption may be a refusal, as in "Sold out: Tea".
 */
export function statesChoice(line: string, label: string, offered: Option[], earlier: string[]): boolean {
  const known = new Set([label, ...offered.map((each) => each.label)].map(nameKey));
  const [caption] = CAPTION.exec(line) ?? [];
  const isKnown =
    caption && earlier.some((text) => nameKey(CAPTION.exec(text)?.[0] ?? text) === nameKey(caption));
  const readings = [line, ...(isKnown ? [line.slice(caption.length + 1)] : [])]
    .map((text) => text.replace(/[×✕]/g, ''))
    .flatMap((text) => [[text], text.split(/[,;、]/)])
    .map((pieces) => pieces.map(nameKey));
  const isStated = readings.some(
    (keys) => keys.includes(nameKey(label)) && keys.every((key) => known.has(key)),
  );
  return isStated && !complains(line, offered);
}

/** The texts that `accept`, or the step after this one, must see. */
function awaitedTexts({ spec, step, scope, task }: ChoiceContext): string[] {
  const next = spec.steps.includes(step) ? spec.steps[spec.steps.indexOf(step) + 1] : undefined;
  const ofNext =
    next && !next.optional && !next.if && task.verbs.get(next.verb)?.checks?.(next.args, next.at);
  return [...spec.accept, ...(ofNext || [])].flatMap(({ args }) => {
    const { see } = args as { see?: string };
    return see ? scope.label(see) : [];
  });
}

/** Whether the page wrote what the spec waits for. A refusal may name the option too, so that is not enough. */
function isAwaited({ lines, earlier }: CommandEffect, chosen: Option[], context: ChoiceContext): boolean {
  const isIn = (texts: string[], wanted: string) => texts.some((text) => hasPhrase(text, wanted));
  const labels = chosen.map(({ label }) => label);
  return awaitedTexts(context).some((text) => isIn(lines, text) && !isIn([...earlier, ...labels], text));
}

/** Whether a write went with this choice in it. `earlier` counts the requests before. */
function wasSent(
  { value, label }: Option,
  earlier: number,
  { browser: { requests } }: ControlContext,
): boolean {
  const sent = requests.entries.slice(earlier).filter(({ method }) => method !== 'GET');
  const isIn = (text: string) =>
    sent.some((each) => carries(each, text) || hasWords(each.url.pathname, text));
  return sentSince(earlier, requests) === 'write' && [value, label].filter(Boolean).some(isIn);
}

/** Tells a select that is done with the choice from one that refused it. That it does not complain proves nothing. */
export function hasActed(
  effect: CommandEffect,
  chosen: Option[],
  offered: Option[],
  earlier: number,
  context: ChoiceContext,
): boolean {
  const { expect, args } = context.step;
  const hasOwnCheck = expect !== undefined || (args as { response?: unknown }).response !== undefined;
  if (hasOwnCheck && !effect.isFormField) return true;
  if (effect.hasAlert || effect.lines.some((line) => complains(line, chosen))) return false;
  const isStated = ({ label }: Option) =>
    effect.lines.some((line) => statesChoice(line, label, offered, effect.earlier));
  if (chosen.every(isStated)) return true;
  const isSent = chosen.every((option) => wasSent(option, earlier, context));
  return !effect.isFormField && (effect.hasMoved || isSent || isAwaited(effect, chosen, context));
}
