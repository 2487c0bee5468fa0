import { TaskError } from '../core/errors.js';
import { required, text } from '../core/shape.js';
import { hasPhrase, isBlank, quoted } from '../core/text.js';
import type { Template } from '../core/values/template.js';
import { type CheckContext, defineCheck } from './definition.js';

/** Everything contains the empty text, so a value that came out empty must not be looked for. */
export function wantedText(template: Template, { scope }: Pick<CheckContext, 'scope'>): string {
  const wanted = scope.text(template);
  if (isBlank(wanted))
    throw new TaskError('BAD_VALUE', `${template} is empty, so there is nothing to look for.`);
  return wanted;
}

/** The line that has the phrase, or else the one that comes nearest. */
function nearestLine(page: string, phrase: string): string | undefined {
  const words = phrase.toLowerCase().match(/\p{sc=Han}|[\p{L}\d]{2,}/gu) ?? [];
  const scoreOf = (line: string) =>
    words.filter((word) => line.toLowerCase().includes(word)).length / words.length +
    Number(hasPhrase(line, phrase));
  const scored = page.split('\n').map((line) => ({ line, score: scoreOf(line) }));
  const best = scored.reduce((a, b) => (b.score > a.score ? b : a), { line: '', score: 0.49 });
  return best.line || undefined;
}

async function search(template: Template, context: CheckContext, inSight = false) {
  const phrase = wantedText(template, context);
  const frames = await context.browser.tab.callAll(context.deadline, 'text', { inSight });
  const page = frames.join('\n');
  return { phrase, page, isThere: hasPhrase(page, phrase) };
}

/** A toast may have come and gone while taskrun waited for the page to settle. */
async function expiredToastWith(phrase: string, { browser: { tab }, deadline }: CheckContext) {
  const texts = await tab.callAll(deadline, 'expiredSince', tab.watchingSince);
  return texts.flat().find((text) => hasPhrase(text, phrase));
}

export const see = defineCheck({
  key: 'see',
  example: 'see: Order placed',
  fields: {
    see: required(text, 'The visible page, frames included, has this text. Case and spacing are ignored.'),
  },
  reads: 'page',
  label: (args) => `see ${args.see}`,
  async observe(args, context) {
    const { phrase, page, isThere } = await search(args.see, context, true);
    const expected = `${quoted(phrase)} on the page`;
    const toast = isThere ? undefined : await expiredToastWith(phrase, context);
    if (toast) return { holds: true, expected, actual: `${quoted(toast)}, which has since left by itself` };
    const line = nearestLine(page, phrase);
    const otherwise = isBlank(page) ? 'a blank page' : `no such text in ${quoted(page, 300)}`;
    const actual = line ? `no such text; the nearest is ${quoted(line)}` : otherwise;
    return { holds: isThere, expected, actual: isThere ? quoted(line ?? phrase) : actual };
  },
});

export const notSee = defineCheck({
  key: 'notSee',
  example: 'notSee: Payment declined',
  fields: {
    notSee: required(
      text,
      'The settled page does not show this text, and is neither blank nor an error page.',
    ),
  },
  reads: 'page',
  label: (args) => `notSee ${args.notSee}`,
  async observe(args, context) {
    const { phrase, page, isThere } = await search(args.notSee, context);
    const actual = isThere ? quoted(nearestLine(page, phrase) ?? phrase) : 'no such text';
    return { holds: !isThere, expected: `no ${quoted(phrase)} on the page`, actual, restsOnAbsence: true };
  },
});

export const title = defineCheck({
  key: 'title',
  example: 'title: Your orders',
  fields: { title: required(text, "The page's title has this text.") },
  reads: 'page',
  label: (args) => `title ${args.title}`,
  async observe(args, context) {
    const part = wantedText(args.title, context);
    const actual = await context.browser.tab.call(context.deadline, 'title');
    return {
      holds: hasPhrase(actual, part),
      expected: `a title with ${quoted(part)}`,
      actual: quoted(actual),
    };
  },
});
