// The model's rungs. It proposes; what it proposes is held to the same rules as a heal.
import { takeDigest } from '../browser/digest.js';
import type { PageElement } from '../browser/element.js';
import { actionsOf, doesOtherwise } from '../core/actions.js';
import { TaskError } from '../core/errors.js';
import type { Sketch } from '../core/fingerprint.js';
import { meaningOf, wordsOf } from '../core/meaning.js';
import { hasWords, quoted } from '../core/text.js';
import { missingValue, otherRow, untold, type Wanted } from '../lock/index.js';
import type { TaskModel } from '../model/index.js';
import { pickControl } from '../model/pick.js';
import type { Abstention, Chosen } from './climb.js';
import { describePrint } from './heal.js';
import type { Search } from './locate.js';
import { findBySight } from './sight.js';

/** Words whose meaning rests on comparing the page's data, on today's date or on position. */
const RELATIVE =
  /\b(?:(?!(?:re?quest|interest|suggest|contest|guest|digest|manifest|invest|forest|harvest)\b)\w{3,}est|best|worst|most|least|m(?:ax|in)(?:imum)?|than|under|over|first|second|third|fourth|fifth|\d+(?:st|nd|rd|th)|last|top|bottom|(?:left|right|top)most|next \w+day|next (?:week|month)|today|tomorrow|yesterday|tonight|current|recent|available|free|unread|overdue|random|any)\b|最|第|[今明昨]天/i;

/** Whether words describe a control, and are not just what it is called. */
export function isDescription(words: string): boolean {
  return /^(?:the|an?) |'s |的/i.test(words) || wordsOf(words).length > 4;
}

export interface Request {
  /** The target's words, or what it looks like. */
  words?: string;
  look?: string;
  /** The values in them. */
  values: string[];
  /** Whether one of those is a date counted from today. */
  isDated: boolean;
  /** What the target found when it last worked, if it is being healed. */
  was?: Wanted;
  verb: string;
}

function objection(
  { words, look, values, was }: Request,
  element: PageElement,
  sketch: Sketch,
  inList: boolean,
): string | undefined {
  const [wanted = '', name = ''] = [was?.print.names?.[0] ?? words ?? look, sketch.names[0]];
  const isPress = !/^(field|password|chooser)$/.test(sketch.kind);
  const isName = was !== undefined || (!look && !isDescription(wanted));
  // A description may say how a control looks, and nothing of what it does.
  const isTold = isName || actionsOf(wanted).length > 0;
  if (isPress && isTold && doesOtherwise(wanted, name)) return 'it does something else';
  const near = isName && nearMiss(wanted, values, sketch);
  if (near) return `it is not exactly ${quoted(near, 40)}`;
  if (was) {
    const sharesWord = wordsOf(name).some((word) => wordsOf(wanted).includes(word));
    if (inList && !was.print.row && !sharesWord) return 'it is another item of a list';
    if ((was.print.kind === 'password') !== (sketch.kind === 'password'))
      return 'it is another kind of field';
    const isUntoldTwin = sketch.hasTwins && !was.print.row && values.length === 0;
    return (
      otherRow(was, sketch) ??
      untold(was, sketch) ??
      (isUntoldTwin ? 'it is one of several that fit' : undefined)
    );
  }
  if (look || element.point || RELATIVE.test(wanted)) return undefined;
  const value = missingValue(values, sketch);
  if (value !== undefined) return `it does not show ${quoted(value, 40)}`;
  return sketch.hasTwins && !isDescription(wanted) && !isNamedBy(wanted, sketch)
    ? 'it is one of several that fit'
    : undefined;
}

/** A record that is missing must not become its neighbour: "Lamp" is not "Lamp shade", nor "Room 12" "Room 13". */
function nearMiss(name: string, values: string[], { names, around }: Sketch): string | undefined {
  const texts = [...names, ...around].map((text) => wordsOf(text).join(' '));
  const isShown = (value: string) =>
    texts.some((text) =>
      /\d/.test(value) ? hasWords(text, wordsOf(value).join(' ')) : text === wordsOf(value).join(' '),
    );
  return [
    ...values.filter((value) => hasWords(name, value)),
    ...wordsOf(name).filter((word) => /\d/.test(word)),
  ].find((value) => !isShown(value));
}

/** Whether the words themselves tell the element from the others of its list. */
function isNamedBy(words: string, { hasTwins, row, names }: Sketch): boolean {
  const said = meaningOf(words).split(' ');
  const telling = hasTwins ? row.slice(0, 1) : names.slice(0, 1);
  return telling.some(
    (text) =>
      hasWords(words, text) ||
      meaningOf(text)
        .split(' ')
        .every((word) => said.includes(word)),
  );
}

async function chosen(
  request: Request,
  element: PageElement,
  inList: boolean,
  { deadline }: Search,
): Promise<Chosen | Abstention> {
  const sketch = await element.call(deadline, 'sketch');
  const why = objection(request, element, sketch, inList);
  if (why)
    return {
      why: [`The model chose ${await element.call(deadline, 'describe')}, but ${why}.`],
      isFinal: true,
    };
  const words = request.words ?? request.look ?? '';
  const restsOnData =
    !request.was && (RELATIVE.test(words) || ((inList || sketch.hasTwins) && !isNamedBy(words, sketch)));
  return { element, sketch, by: 'model', isLockable: !restsOnData && !request.isDated && !element.point };
}

async function bySight(
  request: Request,
  wanted: string,
  model: TaskModel,
  search: Search,
): Promise<Chosen | Abstention> {
  const element = await findBySight(wanted, model, search);
  return element
    ? chosen(request, element, false, search)
    : { why: [`The model did not see ${quoted(wanted)} on a screenshot.`] };
}

export async function askModel(
  request: Request,
  model: TaskModel,
  search: Search,
): Promise<Chosen | Abstention> {
  const { words, look, was, verb } = request;
  if (look !== undefined) return bySight(request, look, model, search);
  const wanted = was
    ? `what was the ${describePrint(was.print)} before the page was redesigned`
    : (words ?? '');
  const about = was ? [...(was.print.names ?? []), ...(was.print.row ?? []), words].join(' ') : wanted;
  const { text, controls } = await takeDigest(search.tab, { about }, search.deadline);
  const { number = 0 } =
    controls.length > 0
      ? await pickControl(model, { page: text, controls: controls.length, verb, wanted })
      : {};
  const control = controls[number - 1];
  if (control && control.role !== 'canvas') {
    const fits = search.intent !== 'fill' || control.use === 'fill' || control.use === 'select';
    const wrongUse = {
      why: [`The model chose the ${control.role} ${quoted(control.name)}, which cannot be filled.`],
    };
    return fits ? chosen(request, control.element, control.inList, search) : wrongUse;
  }

  const none = 'The model found no such control.';
  if (!controls.some(({ role, name }) => role === 'canvas' || name === '')) return { why: [none] };
  try {
    const seen = await bySight(request, wanted, model, search);
    return 'why' in seen ? { ...seen, why: [none, ...seen.why] } : seen;
  } catch (error) {
    if (!(error instanceof TaskError && error.message.includes('does not take images'))) throw error;
    return { why: [none, `No screenshot was tried. ${error.message}`] };
  }
}
