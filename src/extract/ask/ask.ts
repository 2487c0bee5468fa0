// Fields that the model reads.

import { readElements } from '../../browser/queries/read.js';
import type { CheckContext } from '../../checks/definition.js';
import { schemaViolation } from '../../checks/json-schema.js';
import { TaskError } from '../../core/errors.js';
import { isRecord, type Json } from '../../core/json.js';
import type { Target } from '../../core/target.js';
import { collapseSpaces, isBlank, quoted } from '../../core/text.js';
import { renderTarget } from '../../core/values/render.js';
import { vocabulary } from '../../core/words/index.js';
import type { Search } from '../../locate/find-element.js';
import { findNow, locate } from '../../locate/find-element.js';
import { explainNotFound } from '../../locate/not-found.js';
import { readPage } from '../../model/read.js';
import type { PageContext } from '../../steps/context.js';
import type { Reading } from '../fields.js';
import type { AskField } from './ask-field.js';
import { ground, isNothing, joinParts, type Source } from './grounding.js';

export async function askFor(name: string, field: AskField, context: CheckContext): Promise<Reading> {
  const about = ({ code, message }: TaskError) =>
    new TaskError(code, `${name}: ${message}`, { at: field.at });
  try {
    const value = await read(field, context);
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

async function read(field: AskField, context: CheckContext): Promise<Json> {
  const { model, scope } = context;
  if (!model) throw new TaskError('MODEL_MISSING', '"ask" needs a model. Name one in TASKRUN_MODEL.');
  const wanted = scope.text(field.ask);
  const within = field.from && renderTarget(field.from, scope);
  const { text, language } = await textIn(within, context);
  const links = vocabulary.has('link', wanted + JSON.stringify(field.schema))
    ? await linksIn(within, context)
    : [];
  const written = text.match(/https?:\/\/[^\s<>"]*[^\s<>".,;:!?)。，]/g) ?? [];
  const source: Source = {
    text,
    links: new Set([...links.map(({ url }) => url), ...written]),
    locale: field.locale ?? (language || undefined),
    format: field.format,
  };
  const parts = await readPage(model, wanted, field.schema, withLinks(text, links));
  const value = parts.map((part) => ground(part, field.schema, source)).reduce(joinParts);
  const violation = !isNothing(value) && schemaViolation(field.schema, withoutNulls(value));
  if (violation)
    throw new TaskError('BAD_VALUE', `What the page gives does not fit the schema: found ${violation}.`);
  return value;
}

async function textIn(within: Target | undefined, { browser: { tab }, deadline }: PageContext) {
  const target = within ?? [{ by: 'css', value: 'html' }];
  const search: Search = { tab, deadline, target, intent: 'read', many: true };
  const look = await (within ? locate(search) : findNow(search));
  if (within && !look.found) throw await explainNotFound(search, look);
  const raws = await readElements(look.found?.elements ?? [], {}, deadline);
  const text = within ? raws.map((raw) => raw.text ?? '').join('\n') : await tab.text(deadline);
  if (isBlank(text)) throw new TaskError('BAD_VALUE', 'There is no text to read.');
  return { text, language: raws[0]?.language };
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
