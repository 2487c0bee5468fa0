// The verbs that a model is offered, and the ordinary steps that they become.
import { TaskError } from '../../core/errors.js';
import type { PlannedStep, PlannedVerb } from '../../core/plan.js';
import type { Position } from '../../core/source.js';
import type { Check, Step, Template } from '../../core/spec.js';
import type { Intent, Target } from '../../core/target.js';
import { asTemplate } from '../../core/values/template.js';
import { readTarget } from '../../core/written-target.js';
import { namesIn, type Sentence } from './sentence.js';

interface Dish {
  /** For the prompt. A verb without it is taskrun's own to add. */
  help?: string;
  /** Set for a verb that needs a control. */
  intent?: Intent;
  /** Its whole range of texts, where it has one. */
  texts?: string[];
  args(target: Target | undefined, text: Template): object;
}

export const MENU: Record<PlannedVerb, Dish> = {
  click: { help: 'click it', intent: 'click', args: (click) => ({ click }) },
  fill: { help: 'type "text" into it', intent: 'fill', args: (fill, text) => ({ fill, with: text }) },
  select: {
    help: 'choose its option "text"',
    intent: 'select',
    args: (select, text) => ({ select, with: [text] }),
  },
  check: { help: 'turn it on', intent: 'toggle', args: (check) => ({ check }) },
  uncheck: { help: 'turn it off', intent: 'toggle', args: (uncheck) => ({ uncheck }) },
  press: {
    help: 'press the key "text", such as Enter',
    texts: ['Enter', 'Escape', 'Tab', 'ArrowDown', 'ArrowUp'],
    args: (on, press) => ({ press, on }),
  },
  hover: { help: 'point at it, to open a menu', intent: 'hover', args: (hover) => ({ hover }) },
  scroll: {
    help: 'scroll to the end, to load more',
    args: () => ({ scroll: [{ by: 'words', value: 'bottom' }] }),
  },
  goto: { help: 'open the address "text", from the task or a search', args: (_, goto) => ({ goto }) },
  back: { help: 'go back a page', args: () => ({ back: true }) },
  tab: { texts: ['last'], args: (_, tab) => ({ tab }) },
  search: { help: 'search the web for "text"', args: (_, search) => ({ search, save: 'hits' }) },
};

function textOf({ with: text = '', fromGoal }: PlannedStep, { written }: Sentence): Template {
  if (fromGoal === undefined) return text;
  const [offset = 0, length = 0] = fromGoal.split('+').map(Number);
  return asTemplate(written.slice(offset, offset + length));
}

/** A lock is a file that anyone may have edited, so its steps meet the same rules as the model's. */
function complaintAbout(planned: PlannedStep, sentence: Sentence): string | undefined {
  const { intent, texts } = MENU[planned.do];
  if (intent && !planned.on) return 'it names no control';
  if (texts && !texts.includes(planned.with ?? '')) return `its text is not one of ${texts.join(', ')}`;
  const { with: text = '', ...rest } = planned;
  const typed = planned.do === 'fill' && /^\$\{[^{}]*\}$/.test(text) ? [] : namesIn(text);
  const [unknown] = namesIn(JSON.stringify(planned)).filter((name) => !sentence.valueOf(name));
  if (unknown) return `the task has no value \${${unknown}}`;
  const isSecret = (name: string) => sentence.valueOf(name)?.isSecret;
  return [...typed, ...namesIn(JSON.stringify(rest))].some(isSecret)
    ? 'a secret may only be typed, by itself'
    : undefined;
}

export function toStep(planned: PlannedStep, sentence: Sentence, at: Position): Step {
  const complaint = complaintAbout(planned, sentence);
  if (complaint) throw new TaskError('NOT_ALLOWED', `A planned ${planned.do} was refused: ${complaint}.`);
  const { on, see, url, optional } = planned;
  const expect: Check[] = [
    ...(url ? [{ kind: 'url', args: { url: asTemplate(url) }, at }] : []),
    ...(see ? [{ kind: 'see', args: { see }, at }] : []),
  ];
  const args = MENU[planned.do].args(on && readTarget(on), textOf(planned, sentence));
  return { verb: planned.do, args, at, optional, ...(expect.length > 0 && { expect }) };
}
