// Fields that the model reads.

import type { PageElement } from '../../browser/page/element.js';
import { unlessGone } from '../../browser/page/errors.js';
import { readElements } from '../../browser/queries/read.js';
import { schemaViolation } from '../../checks/json-schema.js';
import { TaskError } from '../../core/errors.js';
import { isRecord, type Json } from '../../core/json.js';
import type { Target } from '../../core/target.js';
import { collapseSpaces, isBlank, quoted } from '../../core/text.js';
import { renderTarget } from '../../core/values/render.js';
import { parseTemplate, type Template } from '../../core/values/template.js';
import { vocabulary } from '../../core/words/index.js';
import type { Search } from '../../locate/find-element.js';
import { findNow, locate } from '../../locate/find-element.js';
import { explainNotFound } from '../../locate/not-found.js';
import { copyingSchema, readPage } from '../../model/read.js';
import type { PageContext, StepContext } from '../../steps/context.js';
import type { Reading } from '../fields.js';
import type { AskField } from './ask-field.js';
import { ground, isNothing, joinParts, type Source } from './grounding.js';
import { LockedAsk } from './locked-ask.js';
import { SourceReader } from './source-reader.js';

export async function askFor(name: string, field: AskField, context: StepContext): Promise<Reading> {
  const about = ({ code, message }: TaskError) =>
    new TaskError(code, `${name}: ${message}`, { at: field.at });
  try {
    const value = await read(name, field, context);
    const reading = { name, fallbacks: new Set<string>() };
    if (!isNothing(value) || field.optional) return { ...reading, value };
    const missing = new TaskError(
      'BAD_VALUE',
      `The model did not find ${quoted(context.scope.label(field.ask))} on the page.`,
    );
    return { ...reading, value: value ?? undefined, miss: async () => about(missing) };
  } catch (error) {
    throw error instanceof TaskError ? about(error) : error;
  }
}

/** The part of the page that is asked about. */
interface Region {
  within?: Target;
  elements: PageElement[];
  /** Set where there is a `within`. */
  text?: string;
  language?: string;
}

async function read(name: string, field: AskField, context: StepContext, isLastTry = false): Promise<Json> {
  const { model, scope, report } = context;
  const region = await regionOf(field.from && renderTarget(field.from, scope), context);
  const hints = { locale: field.locale ?? (region.language || undefined), format: field.format };
  const [first, ...rest] = region.elements;
  const roots = first && ([first, ...rest.filter(({ frame }) => frame === first.frame)] as const);
  const question = context.secrets.redact(scope.text(field.ask));
  const reader =
    roots &&
    new SourceReader([...roots], question, subjectsOf(field.ask, context), hints, scope, () =>
      context.deadline.renewed(),
    );
  // A chat's reply is free text, whatever its markup.
  const mayLock = field.lock !== false && !context.browser.tab.reply;
  const locked = reader && mayLock ? new LockedAsk(name, field, reader, context) : undefined;
  const known = locked && (await unlessGone(locked.read()));
  if (
    known !== undefined &&
    (isNothing(known) ? field.optional : !schemaViolation(field.schema, withoutNulls(known)))
  ) {
    report.note(`${name} was read by the fields that the lock file has for it.`);
    return known;
  }
  if (!model)
    throw new TaskError(
      'MODEL_MISSING',
      '"ask" needs a model, since the lock file has no fields that fit this page. Name one in TASKRUN_MODEL.',
    );

  const wanted = scope.text(field.ask);
  const text = region.text ?? (await wholeText(context));
  if (isBlank(text)) throw new TaskError('BAD_VALUE', 'There is no text to read.');
  const links = vocabulary.has('link', wanted + JSON.stringify(field.schema))
    ? await linksIn(region.within, context)
    : [];
  const written = text.match(/https?:\/\/[^\s<>"]*[^\s<>".,;:!?)。，]/g) ?? [];
  const source: Source = { ...hints, text, links: new Set([...links.map(({ url }) => url), ...written]) };
  const answers = await model.refitting(() => readPage(model, wanted, field.schema, withLinks(text, links)));
  const value = answers.map((answer) => ground(answer.value, field.schema, source)).reduce(joinParts);
  const violation = !isNothing(value) && schemaViolation(field.schema, withoutNulls(value));
  if (violation)
    throw new TaskError('BAD_VALUE', `What the page gives does not fit the schema: found ${violation}.`);

  context.clock.restart();
  // What was not there may have come while the model read.
  if (isNothing(value) && !isLastTry) {
    const now = (await regionOf(region.within, context)).text ?? (await wholeText(context));
    if (now.length > text.length) return read(name, field, context, true);
  }
  const copied = copiedText(
    answers.map((answer) => answer.value),
    field.schema,
    source,
  );
  if (locked && copied !== undefined)
    await unlessGone(
      locked.learn(
        value,
        copied,
        answers.some(({ isPicked }) => isPicked),
      ),
    );
  return value;
}

function subjectsOf(ask: Template, { scope, secrets }: StepContext): string[] {
  return parseTemplate(ask)
    .flatMap((part) =>
      typeof part === 'string'
        ? (part.match(/[\p{LC}\d]*\d{3}[\p{LC}\d]*/gu) ?? [])
        : scope.text(`\${${part.name}}`),
    )
    .map((subject) => secrets.redact(subject));
}

/** The answer as the page writes it. Undefined if the model has written a number in its own way. */
function copiedText(answers: Json[], schema: Json, source: Source): Json | undefined {
  try {
    return answers.map((answer) => ground(answer, copyingSchema(schema), source)).reduce(joinParts);
  } catch (error) {
    if (error instanceof TaskError) return undefined;
    throw error;
  }
}

async function regionOf(
  within: Target | undefined,
  { browser: { tab }, deadline }: PageContext,
): Promise<Region> {
  const target = within ?? [{ by: 'css', value: 'html' }];
  const search: Search = { tab, deadline, target, intent: 'read', many: true };
  const look = await (within ? locate(search) : findNow(search));
  if (within && !look.found) throw await explainNotFound(search, look);
  const elements = look.found?.elements ?? [];
  // Of a whole page only the language is wanted here, and its text may not be needed at all.
  const raws = await readElements(elements, within ? {} : { attr: 'lang' }, deadline);
  const text = within && raws.map((raw) => raw.text ?? '').join('\n');
  return { within, elements, text, language: raws[0]?.language };
}

/** A record's values are often shown only in the form that edits it. */
async function wholeText({ browser: { tab }, deadline }: PageContext): Promise<string> {
  const [text, controls] = await Promise.all([tab.text(deadline), tab.callAll(deadline, 'controlStates')]);
  return [text, ...controls.flat().filter((line) => line.endsWith('"'))].join('\n');
}

async function linksIn(within: Target | undefined, { browser: { tab }, deadline }: PageContext) {
  const target: Target = [{ by: 'css', value: 'a[href]', within }];
  const elements =
    (await findNow({ tab, deadline, target, intent: 'read', many: true })).found?.elements ?? [];
  const [labels, urls] = await Promise.all(
    [{}, { attr: 'href' }].map((each) => readElements(elements, each, deadline)),
  );
  return elements
    .map((_, index) => ({ label: labels?.[index]?.text ?? '', url: urls?.[index]?.text ?? '' }))
    .filter(({ label, url }) => !isBlank(label) && /^(https?|mailto):/.test(url));
}

/** Puts each address after its link's text. Links come in the order of the text. */
function withLinks(text: string, links: { label: string; url: string }[]): string {
  const pieces: string[] = [];
  const strays: string[] = [];
  let done = 0;
  for (const { label, url } of links) {
    const at = text.indexOf(label, done);
    if (at < 0) strays.push(`\n${collapseSpaces(label)} <${url}>`);
    else {
      pieces.push(text.slice(done, at + label.length), ` <${url}>`);
      done = at + label.length;
    }
  }
  return [...pieces, text.slice(done), ...strays].join('');
}

/** A property that the page lacks is null in the data, and absent as far as `required` goes. */
export function withoutNulls(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, each]) => (each === null ? [] : [[key, withoutNulls(each)]])),
  );
}
