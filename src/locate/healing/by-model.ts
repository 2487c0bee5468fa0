// The healing strategies that use the model: it picks from the page's digest, or points at a screenshot.

import type { PageElement } from '../../browser/page/element.js';
import { takeDigest } from '../../browser/queries/digest.js';
import { TaskError } from '../../core/errors.js';
import { quoted } from '../../core/text.js';
import type { TaskModel } from '../../model/index.js';
import { type Picked, pickControl } from '../../model/pick.js';
import type { Search } from '../find-element.js';
import { describeFingerprint } from './by-fingerprint.js';
import { findInScreenshot } from './by-screenshot.js';
import { betterNamed, dependsOnData, type ModelQuery, whyRejected } from './check-model-choice.js';
import type { Chosen, NoMatch } from './context.js';

async function chosen(
  request: ModelQuery,
  element: PageElement,
  inList: boolean,
  { deadline }: Search,
): Promise<Chosen | NoMatch> {
  const snapshot = await element.call(deadline, 'snapshot');
  const why = whyRejected(request, element, snapshot, inList);
  const isLockable = !element.point && !dependsOnData(request, snapshot, inList);
  if (!why) return { element, snapshot, by: 'model', isLockable };
  return { why: [`The model chose ${await element.call(deadline, 'describe')}, but ${why}.`], isFinal: true };
}

async function byScreenshot(
  request: ModelQuery,
  wanted: string,
  model: TaskModel,
  search: Search,
): Promise<Chosen | NoMatch> {
  const element = await findInScreenshot(wanted, model, search);
  return element
    ? chosen(request, element, false, search)
    : { why: [`The model did not see ${quoted(wanted)} on a screenshot.`] };
}

export async function askModel(
  request: ModelQuery,
  model: TaskModel,
  search: Search,
): Promise<Chosen | NoMatch> {
  const { words, look, was, verb } = request;
  if (look !== undefined) return byScreenshot(request, look, model, search);
  const wanted = was
    ? `what was the ${describeFingerprint(was.print)} before the page was redesigned`
    : (words ?? '');
  const about = was ? [...(was.print.names ?? []), ...(was.print.row ?? []), words].join(' ') : wanted;
  const { controls, number = 0 } = await model.refitting(async () => {
    const asked = { about, room: model.pageRoom, keepsCovered: true };
    const { text: page, controls } = await takeDigest(search.tab, asked, search.deadline);
    const picked: Picked =
      controls.length > 0 ? await pickControl(model, { page, controls: controls.length, verb, wanted }) : {};
    return { controls, ...picked };
  });
  const control = controls[number - 1];
  if (control && control.role !== 'canvas') {
    const rival = was ? undefined : betterNamed(wanted, control, controls);
    if (rival)
      return { why: [`The model chose ${quoted(control.name)}, but the words name ${quoted(rival.name)}.`] };
    if (search.intent === 'fill' && control.use !== 'fill' && control.use !== 'select')
      return {
        why: [`The model chose the ${control.role} ${quoted(control.name)}, which cannot be filled.`],
      };
    return chosen(request, control.element, control.inList, search);
  }

  const none = 'The model found no such control.';
  if (!controls.some(({ role, isNamed }) => role === 'canvas' || !isNamed)) return { why: [none] };
  try {
    const seen = await byScreenshot(request, wanted, model, search);
    return 'why' in seen ? { ...seen, why: [none, ...seen.why] } : seen;
  } catch (error) {
    if (!(error instanceof TaskError && error.message.includes('does not take images'))) throw error;
    return { why: [none, `No screenshot was tried. ${error.message}`] };
  }
}
