import type { JsonObject } from '../core/json.js';

/** The form of request that a provider takes. */
export interface Dialect {
  format: 'json_schema' | 'json_object' | 'text';
  limitKey: 'max_tokens' | 'max_completion_tokens';
  temperature: boolean;
  /** Qwen's hosted models answer an unstreamed request only with thinking switched off. */
  thinkingOff: boolean;
  images: boolean;
}

export const FIRST_DIALECT: Dialect = {
  format: 'json_schema',
  limitKey: 'max_tokens',
  temperature: true,
  thinkingOff: false,
  images: true,
};

export interface Chat {
  /** A name for the question, such as `judge`. */
  purpose: string;
  /** Must say "JSON" and show an example: some providers demand both, and many ignore `schema`. */
  system: string;
  user: string;
  /** A JPEG. */
  image?: Buffer;
  /** Made by `strictObject`. */
  schema: JsonObject;
}

export function requestBody(chat: Chat, dialect: Dialect, maxTokens: number): JsonObject {
  const { purpose, system, user, image, schema } = chat;
  const content: JsonObject[] | undefined = image && [
    { type: 'image_url', image_url: { url: `data:image/jpeg;base64,${image.toString('base64')}` } },
    { type: 'text', text: user },
  ];
  return {
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: content ?? user },
    ],
    [dialect.limitKey]: maxTokens,
    ...(dialect.temperature && { temperature: 0 }),
    ...(dialect.thinkingOff && { enable_thinking: false }),
    ...(dialect.format === 'json_object' && { response_format: { type: 'json_object' } }),
    ...(dialect.format === 'json_schema' && {
      response_format: { type: 'json_schema', json_schema: { name: purpose, strict: true, schema } },
    }),
  };
}

/** A message that only mentions an image may be about this one image, and must not end all use of them. */
const TAKES_NO_IMAGES =
  /^(?=.*(image|vision|multi-?modal))(?=.*(support|unknown variant|not an? |not (allowed|enabled)|text[- ]only|missing data|at most 0))|content.*(must be|valid|expected).*string/is;

/** The change that a provider's message asks for, if it names something that was sent. */
export function changeAskedBy(message: string, sent: Dialect, chat: Chat): Partial<Dialect> | undefined {
  const names = (pattern: RegExp) => pattern.test(message);
  if (
    sent.limitKey === 'max_tokens' &&
    names(/max_completion_tokens|(unsupported|unknown).*max_tokens|max_tokens.*not supported/i)
  ) {
    return { limitKey: 'max_completion_tokens' };
  }
  if (sent.temperature && names(/temperature/i)) return { temperature: false };
  if (!sent.thinkingOff && names(/enable_thinking/i)) return { thinkingOff: true };
  if (chat.image && names(TAKES_NO_IMAGES) && !names(/too (large|small)|exceed|image (format|type|size)/i)) {
    return { images: false };
  }
  if (names(/response.?format|json.?(schema|object|mode)|structured.output|grammar/i))
    return plainerFormat(sent);
  return undefined;
}

export function plainerFormat({ format }: Dialect): Partial<Dialect> | undefined {
  if (format === 'text') return undefined;
  return { format: format === 'json_schema' ? 'json_object' : 'text' };
}

/** An object whose properties are all required, with no others allowed, as `json_schema` demands. */
export function strictObject(properties: JsonObject): JsonObject {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}
