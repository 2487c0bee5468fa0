import { setTimeout as delay } from 'node:timers/promises';
import { unlessFrozen } from '../../browser/page/injected-script.js';
import { takeStill } from '../../browser/screenshots/still.js';
import { TaskError } from '../../core/errors.js';
import { oneOrMore, optional, type ReadFields, required, type Shape, text } from '../../core/shape.js';
import { describeTarget, type Target, target } from '../../core/target.js';
import { counted, isBlank } from '../../core/text.js';
import { renderTarget } from '../../core/values/render.js';
import { STILL_INTERVAL_MS } from '../../core/waits/sites.js';
import { fallbackNote, findNow } from '../../locate/find-element.js';
import { type CheckContext, defineCheck, type Observation } from '../definition.js';
import { Baselines } from './baselines.js';
import { type Comparison, compare, refuseTooLarge, type Size } from './compare.js';

const share: Shape<number> = {
  schema: {
    title: 'a share of the pixels below the whole, such as 0.5% or 0.005',
    type: ['number', 'string'],
    minimum: 0,
    exclusiveMaximum: 1,
    pattern: String.raw`^\d{1,2}(\.\d+)? ?%$`,
  },
  read: ({ text: written }) => Number.parseFloat(written) / (written.endsWith('%') ? 100 : 1),
};

const FIELDS = {
  looksLike: required(
    text,
    'The page looks like the baseline of this name, which `--update-snapshots` writes beside the spec.',
  ),
  in: optional(target, 'Compare only this element. Default: the viewport.'),
  mask: optional(
    oneOrMore(target),
    'Elements to paint over, such as a date. Every match of each is covered.',
  ),
  tolerance: optional(share, 'The share of the pixels that may differ, such as 0.5%. Default: none.'),
};

type Args = ReadFields<typeof FIELDS>;

const percent = (part: number) => `${Number((part * 100).toPrecision(2))}%`;
const sizeOf = ({ width, height }: Size) => `${width}x${height}`;
const isAlike = (found: Comparison, { tolerance = 0 }: Args) => found.isSameSize && found.share <= tolerance;

function describe(found: Comparison, args: Args): string {
  if (!found.isSameSize) {
    const cause = args.in
      ? 'the element has another size'
      : '`browser.viewport` or `browser.device` is not the same';
    return `an image of ${sizeOf(found.actual)} pixels, where the baseline has ${sizeOf(found.expected)}: ${cause}`;
  }
  return found.pixels === 0
    ? 'no difference'
    : `a difference in ${counted(found.pixels, 'pixel')} (${percent(found.share)})`;
}

/** A screenshot of the settled page, and what keeps it from counting. */
async function look(
  args: Args,
  context: CheckContext,
): Promise<{ png?: Buffer; problem?: string; fallback?: string }> {
  const { browser, scope, deadline } = context;
  const { tab } = browser;
  const unsettled = await tab.settler.beforeRead(deadline);
  if (unsettled) throw unsettled;
  const find = (written: Target, many: boolean) =>
    findNow({ tab, target: renderTarget(written, scope), intent: 'read', deadline, many });
  const { found, entries = [] } = args.in ? await find(args.in, false) : {};
  const part = await found?.elements[0].handle(deadline);
  const box = part && (await unlessFrozen(part.boundingBox(), deadline));
  if (args.in && !(box?.width && box.height)) {
    const isAmbiguous = entries.some(({ elements }) => elements.length > 1);
    return {
      problem: `${isAmbiguous ? 'several matches' : 'no visible match'} for ${describeTarget(args.in)}`,
    };
  }
  if (box) refuseTooLarge(box, 'The element');
  const matches = await Promise.all((args.mask ?? []).map((each) => find(each, true)));
  const masks = await Promise.all(
    matches.flatMap((each) => each.found?.elements ?? []).map((each) => each.handle(deadline)),
  );
  await browser.learnTokens(deadline);

  const first = await takeStill(tab, deadline, masks, part);
  await delay(STILL_INTERVAL_MS);
  const { png, isLoading } = await takeStill(tab, deadline, masks, part);
  if (isLoading) return { png, problem: 'an image that is still loading' };
  if (!png.equals(first.png) && !isAlike(await compare(first.png, png, 'The screenshot'), args))
    return { png, problem: 'a page that keeps changing; cover what moves with "mask"' };
  return { png, fallback: args.in && found && fallbackNote(renderTarget(args.in, scope), found) };
}

export const looksLike = defineCheck({
  key: 'looksLike',
  example: '{ looksLike: cart, in: { css: main }, mask: [{ css: time }] }',
  fields: FIELDS,
  reads: 'page',
  label: (args) => `looksLike ${args.looksLike}`,
  async observe(args, context): Promise<Observation> {
    const { browser, scope } = context;
    const baselines = Baselines.of(browser);
    const written = browser.redactor.text(scope.text(args.looksLike));
    if (isBlank(written)) throw new TaskError('BAD_VALUE', "The baseline's name is blank.");
    const name = baselines.fileName(written, browser.context.browser()?.browserType().name());
    const path = baselines.shownPath(name);
    const expected = `the look of ${path}${args.tolerance ? `, within ${percent(args.tolerance)}` : ''}`;
    // A condition that always held would change what the task does.
    const mayReplace = context.report !== undefined && baselines.mayReplace(name, args);
    if (mayReplace) baselines.propose(name, args);

    const { png, problem, fallback } = await look(args, context);
    if (!png) return { holds: false, expected, actual: problem ?? '' };
    let [baseline, found]: [Buffer?, Comparison?] = [];
    try {
      baseline = await baselines.read(name, args);
      found = baseline && (await compare(baseline, png, path));
    } catch (error) {
      if (!mayReplace) throw error;
    }
    const keepImages = async () => {
      const all: Record<string, Buffer> =
        found && baseline
          ? { Expected: baseline, Actual: png, Difference: found.difference() }
          : { Actual: png };
      const kept = Object.entries(all).map(async ([label, image]) => ({
        label,
        path: await baselines.keep(name.replace(/\.png$/, `-${label.toLowerCase()}.png`), image),
      }));
      return Promise.all(kept);
    };
    const seen = { expected, fallback, keepImages };
    if (!found && !mayReplace)
      return {
        ...seen,
        holds: false,
        cannotTell: true,
        actual: 'no such file. Write it with --update-snapshots, look at it, and commit it',
      };
    if (problem) return { ...seen, holds: false, actual: problem };
    if (found && isAlike(found, args))
      return { expected, fallback, holds: true, actual: describe(found, args) };
    if (found && !mayReplace) return { ...seen, holds: false, actual: describe(found, args) };
    baselines.propose(name, args, png);
    return {
      ...seen,
      holds: true,
      isNewBaseline: true,
      actual: 'a new look, which becomes the baseline if the task passes',
    };
  },
});
