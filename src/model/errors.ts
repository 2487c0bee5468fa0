import { isRecord, type Json } from '../core/json.js';

/**
 * - `transient`: the same request may work after a wait.
 * - `rejected`: the provider objects to something in the request.
 * - `unusable`, `cutOff`: the model replied, but with no answer.
 * - `final`: no use asking again. `outage`: no use for any other task either.
 */
type Kind = 'transient' | 'rejected' | 'unusable' | 'cutOff' | 'final' | 'outage';

/** Why a request gave no answer. The message continues "The model NAME …". */
export class ModelError extends Error {
  constructor(
    readonly kind: Kind,
    message: string,
    /** How long the provider asked us to wait, in milliseconds. */
    readonly wait?: number,
  ) {
    super(message);
  }
}

const NO_BALANCE = /insufficient[_ ](quota|balance|credits)|arrearage|credit balance is too low/i;
const BAD_KEY =
  /invalid[_ ]api[_ -]?key|api[_ ]key[_ ](not valid|invalid|expired)|incorrect api key|pass a valid api key/i;
const TOO_LONG = /context[_ ](size|length|window)|prompt is too long|input length/i;
// llama.cpp answers these with a 500.
const UNSUPPORTED = /not supported|unsupported|does not support/i;

/** Sorts an error reply by what can be done about it. `error` is its body, parsed if it was JSON. */
export function errorOfResponse(status: number, headers: Headers, error: Json): ModelError {
  const whole = JSON.stringify(error);
  const said = `answered ${status}: ${wordsOf(error) || 'no reason given'}`;
  const wait = requestedWait(headers, whole);
  if (status === 401 || BAD_KEY.test(whole))
    return new ModelError('outage', `${said}\nCheck OPENAI_API_KEY.`);
  if (status === 402 && wait !== undefined) return new ModelError('transient', said, wait);
  if (status === 402 || NO_BALANCE.test(whole)) {
    return new ModelError('outage', `${said}\nThe account's balance or quota is used up.`);
  }
  if (status === 429) return new ModelError('transient', said, wait);
  if (status === 413 || TOO_LONG.test(whole)) {
    return new ModelError(
      'final',
      `${said}\nSet model.contextTokens in the config to what the model can read.`,
    );
  }
  if ([400, 422].includes(status) || UNSUPPORTED.test(whole) || /no endpoints found that/i.test(whole)) {
    return new ModelError('rejected', said);
  }
  if (status === 404) return new ModelError('outage', `${said}\nCheck TASKRUN_MODEL and OPENAI_BASE_URL.`);
  return new ModelError(
    status >= 500 || [200, 408, 409].includes(status) ? 'transient' : 'final',
    said,
    wait,
  );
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

function requestedWait(headers: Headers, body: string): number | undefined {
  const asked = headers.get('retry-after') ?? /"retryDelay":"([\d.]+)s"/.exec(body)?.[1];
  if (!asked) return undefined;
  const ms = Number.isNaN(Number(asked)) ? Date.parse(asked) - Date.now() : Number(asked) * 1000;
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}
