import { isRecord, type Json } from '../core/json.js';

/**
 * - `transient`: the same request may work after a wait. `throttled`: all requests must wait.
 * - `rejected`: the provider objects to something in the request.
 * - `tooLong`: the request does not fit the context. `replyTooLong`: it allows a longer reply than the model gives.
 * - `unusable`, `cutOff`: the model replied, but with no answer.
 * - `final`: no use asking again. `outage`: no use for any other task either.
 */
type Kind =
  | 'transient'
  | 'throttled'
  | 'rejected'
  | 'tooLong'
  | 'replyTooLong'
  | 'unusable'
  | 'cutOff'
  | 'final'
  | 'outage';

/** Why a request gave no answer. The message continues "The model NAME …". */
export class ModelError extends Error {
  /** How long the provider asked us to wait, in milliseconds. */
  readonly wait?: number;
  /** The model's context in tokens, if the provider stated it. */
  readonly context?: number;

  constructor(
    readonly kind: Kind,
    message: string,
    { wait, context }: { wait?: number; context?: number } = {},
  ) {
    super(message);
    this.wait = wait;
    this.context = context;
  }
}

export const cutOff = () =>
  new ModelError('cutOff', 'was cut off before it had answered. Raise model.maxTokens in the config.');

const NO_BALANCE = /insufficient[_ ](quota|balance|credits)|arrearage|credit balance is too low/i;
// DashScope words its throttle as OpenAI words an empty account. Only its link or code differs.
const THROTTLE = /#(token|rate)-limit|Throttling\.|allocated quota exceeded/i;
const BAD_KEY =
  /invalid[_ ]api[_ -]?key|api[_ ]key[_ ](not valid|invalid|expired)|incorrect api key|pass a valid api key/i;
const NO_MODEL =
  /\bmodel[_ ](\S+ )?(does )?not[_ ](exist|found)|(invalid|unknown) model\b(?! (parameter|output|input))|not a valid model|supported (api )?model names/i;
const FILTERED =
  /content[_ ]?(filter|policy|management|exists risk)|data_?inspection_?failed|inappropriate content|safety system/i;
// "Request too large" is a 429 for more tokens than a whole minute allows.
const TOO_LONG =
  /context[_ ](size|length|window)|prompt is too long|input length|input token count|request too large/i;
const STATED_CONTEXT =
  /(?:maximum context length is|"n_ctx":|context (?:size|length|window) (?:of |is |\()|tokens > |input length should be \[1, |tokens allowed \(|\(TPM\): Limit) ?(\d{3,})/i;
const REPLY_KEY = /max_(completion_|new_|output_)?tokens|maxOutputTokens/i;
const OUT_OF_RANGE = /too large|range|less than|at most|exceed|maximum|above|between|<=|\d > \d/i;
const LIMIT_REACHED = /output limit was reached|higher max_tokens/i;
// llama.cpp answers these with a 500.
const UNSUPPORTED = /not supported|unsupported|does not support/i;

/** Sorts an error reply by what can be done about it. `error` is its body, parsed if it was JSON. */
export function errorOfResponse(status: number, headers: Pick<Headers, 'get'>, error: Json): ModelError {
  const whole = JSON.stringify(error);
  const said = `answered ${status}: ${wordsOf(error) || 'no reason given'}`;
  const wait = requestedWait(headers, whole);
  const isRefusal = [400, 422].includes(status);
  if (status === 401 || BAD_KEY.test(whole))
    return new ModelError('outage', `${said}\nCheck OPENAI_API_KEY.`);
  if ((status === 402 && wait !== undefined) || (status === 429 && THROTTLE.test(whole)))
    return new ModelError('throttled', said, { wait });
  if (status === 402 || NO_BALANCE.test(whole)) {
    return new ModelError('outage', `${said}\nThe account's balance or quota is used up.`);
  }
  if (status === 429 && !/request too large/i.test(whole)) return new ModelError('throttled', said, { wait });
  if (status < 500 && FILTERED.test(whole))
    return new ModelError('final', `${said}\nIts provider's content filter stopped the request.`);
  if (isRefusal && LIMIT_REACHED.test(whole)) return cutOff();
  const context = Number(STATED_CONTEXT.exec(whole)?.[1]) || undefined;
  if (
    isRefusal &&
    !context &&
    REPLY_KEY.test(whole) &&
    OUT_OF_RANGE.test(said) &&
    !/context (length|size)/i.test(said)
  )
    return new ModelError('replyTooLong', said);
  if (status === 413 || TOO_LONG.test(whole)) {
    const advice = 'Set model.contextTokens in the config to what the model can read.';
    return new ModelError('tooLong', `${said}\n${advice}`, { context });
  }
  const noModel = new ModelError('outage', `${said}\nCheck TASKRUN_MODEL and OPENAI_BASE_URL.`);
  if (isRefusal && NO_MODEL.test(whole)) return noModel;
  if (isRefusal || UNSUPPORTED.test(whole) || /no endpoints found that/i.test(whole)) {
    return new ModelError('rejected', said);
  }
  if (status === 404) return noModel;
  return new ModelError(status >= 500 || [200, 408, 409].includes(status) ? 'transient' : 'final', said, {
    wait,
  });
}

/** The largest number below the refused one, as in "the valid range of max_tokens is [1, 4096]". */
export function statedLongestReply({ message }: ModelError, refused: number): number | undefined {
  const numbers = message.replace(/^answered \d+/, '').match(/(?<![\w-])\d{3,}(?![\w-])/g) ?? [];
  return Math.max(0, ...numbers.map(Number).filter((number) => number < refused)) || undefined;
}

/** Providers put their message in `error`, `message` or `detail`, at any depth, alone or in a list. */
function wordsOf(error: Json | undefined): string {
  if (typeof error === 'string') {
    const title = /<title>([^<]*)/i.exec(error)?.[1];
    return /^\s*</.test(error)
      ? `a web page${title ? `, "${title.trim()}"` : ''}`
      : error.replace(/\s+/g, ' ').trim();
  }
  if (Array.isArray(error)) return error.map(wordsOf).join(' ');
  if (!isRecord(error)) return '';
  // OpenRouter keeps the words of the provider behind it in `metadata.raw`.
  const relayed = isRecord(error.metadata) ? wordsOf(error.metadata.raw) : '';
  const words = wordsOf(error.error) || wordsOf(error.message) || wordsOf(error.detail);
  return `${words} ${relayed}`.trim() || JSON.stringify(error);
}

function requestedWait(headers: Pick<Headers, 'get'>, body: string): number | undefined {
  const asked = headers.get('retry-after') ?? /"retryDelay":"([\d.]+)s"/.exec(body)?.[1];
  if (!asked) return undefined;
  const ms = Number.isNaN(Number(asked)) ? Date.parse(asked) - Date.now() : Number(asked) * 1000;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
