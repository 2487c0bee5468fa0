// The body of a `request`, in each of the ways that a spec may write it.
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { filesAt, uploadPath } from '../controls/upload-paths.js';
import { isRecord, type Json } from '../core/json.js';
import { isPasswordName } from '../core/names/password.js';
import {
  byKind,
  object,
  oneOrMore,
  optional,
  type ReadFields,
  record,
  required,
  textOrEmpty,
} from '../core/shape.js';
import type { StepContext } from '../steps/context.js';
import { typedValue } from '../steps/definition.js';
import type { UploadPath } from '../steps/traits.js';
import type { Outgoing } from './send.js';

const part = byKind<string | { file: UploadPath }>({
  scalar: textOrEmpty,
  map: object({ file: required(uploadPath, 'A file, relative to this one.') }),
});

export const PAYLOAD_FIELDS = {
  json: optional(typedValue, 'Send this as JSON.'),
  form: optional(record(oneOrMore(textOrEmpty)), 'Send these fields as a form.'),
  multipart: optional(
    record(part),
    'Send these fields as a multipart form. Write a file as `{ file: PATH }`.',
  ),
  body: optional(textOrEmpty, 'Send this text.'),
};

type Written = ReadFields<typeof PAYLOAD_FIELDS>;

export const filesIn = ({ multipart = {} }: Written) =>
  Object.values(multipart).flatMap((each) => (typeof each === 'string' ? [] : each.file));

/** A value that is named as a password is a secret, as it is in a field of that name. */
function keepPasswords(value: Json, context: StepContext, name = ''): void {
  if (Array.isArray(value)) for (const item of value) keepPasswords(item, context, name);
  else if (isRecord(value))
    for (const [key, item] of Object.entries(value)) keepPasswords(item, context, key);
  else if (typeof value === 'string' && isPasswordName(name)) context.secrets.add(value);
}

export async function payloadOf(
  { json, form, multipart, body }: Written,
  context: StepContext,
): Promise<Outgoing['payload']> {
  const { scope } = context;
  // Playwright would quote a text that is not JSON, and leaves bytes as they are.
  const asText = (text: string, type: string) => ({ options: { data: Buffer.from(text) }, type, text });
  if (body !== undefined) return asText(scope.text(body), 'text/plain; charset=utf-8');
  if (json !== undefined) {
    const value = scope.fill(json);
    keepPasswords(value, context);
    return asText(JSON.stringify(value), 'application/json');
  }
  const written = Object.entries(form ?? multipart ?? {});
  const texts = written.flatMap(([name, values]) =>
    [values]
      .flat()
      .flatMap((each) => (typeof each === 'string' ? [[name, scope.text(each)] as [string, string]] : [])),
  );
  for (const [name, text] of texts) keepPasswords(text, context, name);
  if (form) return asText(String(new URLSearchParams(texts)), 'application/x-www-form-urlencoded');
  if (!multipart) return undefined;
  const { lookup } = await import('mrmime');
  const parts = new FormData();
  for (const [name, each] of Object.entries(multipart)) {
    if (typeof each === 'string') parts.append(name, scope.text(each));
    else
      for (const file of filesAt(each.file, context))
        parts.append(name, new File([readFileSync(file)], basename(file), { type: lookup(file) }));
  }
  return { options: { multipart: parts }, text: texts.join('\n') };
}
