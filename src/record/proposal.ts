// Proposes `accept` from what the job changed on the page.
import type { JsonObject } from '../core/json.js';
import { isVolatile } from '../core/names/meaning.js';
import type { View } from '../core/recording.js';
import { hasPhrase } from '../core/text.js';
import { isAction, type Recording, type Step, type TimedView } from './recording.js';

const MOST_VALUES = 2;
const LONGEST_TEXT = 80;

export interface Proposal {
  /** Typed texts that the page has come to show. */
  appeared: string[];
  /** Records that it has stopped showing. */
  gone: string[];
  /** The fields of the last form, which a reload may show filled in. */
  filled: Step[];
  /** What the page said to the last step that it answered. */
  notice?: { text: string; step: Step };
  /** Something that tells the last page from the one before. */
  landmark: JsonObject;
}

const shows = ({ lines }: View, text: string) => hasPhrase(lines.join('\n'), text);
const routeOf = ({ url }: View) => url.replace(/\?[^#]*/g, '');

/** The longest part of a line that has no number, which would be another in the next run. */
function lastingPart(line: string): string | undefined {
  const parts = line.split(/\S*\d\S*/).map((part) => part.replace(/^[\s\p{P}]+|[\s,:;#(“"]+$/gu, ''));
  const [longest = ''] = parts.sort((a, b) => b.length - a.length);
  const part =
    longest.length > LONGEST_TEXT ? longest.slice(0, LONGEST_TEXT).replace(/\s+\S*$/, '') : longest;
  return /\p{L}{2}/u.test(part) && !isVolatile(part) ? part : undefined;
}

/** The fields that were set since the write before them. A login on the way to the job is not the job. */
function lastForm(steps: Step[], wrote: (step: Step) => boolean): Step[] {
  const isSet = ({ verb }: Step) => verb === 'fill' || verb === 'select';
  const last = steps.findLastIndex(isSet);
  const start = steps.findLastIndex((step, index) => index < last && wrote(step)) + 1;
  const form = steps.slice(start, last + 1).filter(isSet);
  const isLogin = form.filter(({ passwordField }) => passwordField !== undefined).length === 1;
  const later = steps.slice(last + 1).filter(isAction);
  const actsLater = later.slice(0, -1).some(wrote);
  return isLogin && actsLater ? [] : form.filter(({ passwordField }) => passwordField === undefined);
}

function landmarkOf(final: View, before?: View): JsonObject {
  const fresh = [...final.headings, ...final.lines].flatMap((line) => lastingPart(line) ?? []);
  const see = fresh.find((text) => text.length > 3 && (!before || !shows(before, text)));
  if (see) return { see };
  return { url: URL.canParse(final.url) ? new URL(final.url).pathname : '/' };
}

/** `wrote` tells whether a step sent a write to the site. */
export function propose(recording: Recording, wrote: (step: Step) => boolean): Proposal | undefined {
  const { steps, views, passwords } = recording;
  const final = views.at(-1);
  if (!final) return undefined;
  const isSafe = (text: string) => !passwords.areIn(text);
  const here = views.filter((view) => routeOf(view) === routeOf(final));
  const viewBefore = (step?: Step, among = views) => step && among.findLast(({ at }) => at <= step.at);

  const filled = lastForm(steps, wrote);
  const appeared = filled.flatMap((step) => {
    const text = String(step.options?.with).trim().split('\n')[0] ?? '';
    const before = viewBefore(step, here);
    const isTelling =
      step.verb === 'fill' && (text.length >= 4 || /\p{L}{2}/u.test(text)) && text.length <= 2 * LONGEST_TEXT;
    return isTelling && shows(final, text) && !(before && shows(before, text)) ? text : [];
  });
  const subjects = [...steps.flatMap(({ subject }) => subject ?? []).reverse(), ...recording.typed];
  const gone = subjects.filter(
    (text) =>
      text.length >= 3 &&
      !text.includes('\n') &&
      !shows(final, text) &&
      here.some((view) => view.lines.some((line) => hasPhrase(line, text))),
  );

  const actions = steps.filter(isAction);
  const causeOf = ({ at }: TimedView) => actions.findLast((step) => step.at <= at);
  const job = actions.findLast(wrote) ?? actions.at(-1);
  const notices = views.flatMap((view) => {
    const [text, step] = [view.notice && lastingPart(view.notice), causeOf(view)];
    const before = viewBefore(step);
    const isReply = step && job && step.at >= job.at && /^(click|press)$/.test(step.verb);
    return text && isReply && isSafe(text) && !(before && shows(before, text)) ? { text, step } : [];
  });
  const landmark = landmarkOf(
    { ...final, lines: final.lines.filter(isSafe), headings: final.headings.filter(isSafe) },
    viewBefore(actions.at(-1)),
  );
  const some = (texts: string[]) => [...new Set(texts)].filter(isSafe).slice(0, MOST_VALUES);
  return { appeared: some(appeared), gone: some(gone).slice(0, 1), filled, notice: notices[0], landmark };
}
