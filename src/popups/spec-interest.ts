// Whether the spec's own steps or checks refer to a popup.

import { query } from '../browser/queries/query.js';
import type { CheckContext } from '../checks/definition.js';
import { TaskError } from '../core/errors.js';
import type { Target } from '../core/target.js';
import { hasPhrase } from '../core/text.js';
import { renderTarget } from '../core/values/render.js';
import type { StepContext } from '../steps/context.js';
import type { Part } from '../steps/spec-parts.js';
import { isTarget, partsIn, writtenIn } from '../steps/spec-parts.js';
import { type Popup, partsOf } from './find.js';
import { type Kind, sharesTopic, speaksOfPopups } from './wording.js';

const textsUnder = (key: string, parts: Part[]) =>
  parts.map((part) => part[key]).filter((value) => typeof value === 'string');

/**
 * `judges`: closing it could make a check hold, so it is never closed.
 * `uses`: a step or check names something in it, so it stays unless it is in another step's way.
 */
export async function interestIn(
  popup: Popup,
  kind: Kind,
  context: StepContext,
): Promise<'judges' | 'uses' | undefined> {
  const { spec, step, scope } = context;
  const parts = [...writtenIn(spec), ...partsIn(step)];
  const inFailIf = partsIn(spec.failIf);
  const isSaid = (phrases: string[]) => phrases.some((phrase) => hasPhrase(popup.text, scope.label(phrase)));
  const claims = [
    ...textsUnder('verify', parts),
    ...textsUnder('ask', parts),
    ...(spec.accept.length === 0 && spec.goal ? [spec.goal.text] : []),
  ];
  if (claims.some((claim) => speaksOfPopups(claim) || sharesTopic(claim, popup.text, kind))) return 'judges';
  if (isSaid([...textsUnder('notSee', parts), ...textsUnder('see', inFailIf)])) return 'judges';

  const absent = parts.filter(
    (part) => part.visible === false || 'count' in part || 'maxCount' in part || inFailIf.includes(part),
  );
  if (await isNamed(popup, absent.map((part) => part.element).filter(isTarget), context)) return 'judges';
  const isUsed =
    isSaid(textsUnder('see', parts)) ||
    (await isNamed(popup, (parts as unknown[]).filter(isTarget), context));
  return isUsed ? 'uses' : undefined;
}

/** Whether the running step's target matches outside the popup too. */
export async function isAlsoOnPage(popup: Popup, context: StepContext): Promise<boolean> {
  const targets = (partsIn(context.step.args) as unknown[]).filter(isTarget).slice(0, 1);
  return (await placesOf(popup, targets, context)).some(
    (inside) => inside.includes(true) && inside.includes(false),
  );
}

/** Whether one of the targets matches in the popup, and nowhere else. */
async function isNamed(popup: Popup, targets: Target[], context: CheckContext): Promise<boolean> {
  return (await placesOf(popup, targets, context)).some(
    (inside) => inside.length > 0 && inside.every(Boolean),
  );
}

/** For each entry, whether each of its matches is in the popup. */
async function placesOf(
  popup: Popup,
  targets: Target[],
  { browser, scope, deadline }: CheckContext,
): Promise<boolean[][]> {
  const entries = targets.flatMap((target) => {
    try {
      return renderTarget(target, scope);
    } catch (error) {
      // Its value is not there yet.
      if (error instanceof TaskError) return [];
      throw error;
    }
  });
  const matches = entries.length > 0 ? await query(browser.tab, entries, 'read', deadline) : [];
  return Promise.all(matches.map(({ elements }) => partsOf(popup, elements, deadline)));
}
