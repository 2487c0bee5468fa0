import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ModelRequest {
  url: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
  /** The text of all its messages. */
  prompt: string;
  hasImage: boolean;
}

/** Writes the response to one request. */
export type Reply = (response: ServerResponse, request: ModelRequest) => void | Promise<void>;

/** Any status and body. A body that is not a string is sent as JSON. */
export function http(status: number, body: unknown, headers: Record<string, string> = {}): Reply {
  return (response) => {
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  };
}

/** A completion with this content, which counts as 100 tokens in and 20 out. */
export function says(content: unknown, finishReason = 'stop', message = {}): Reply {
  return http(200, {
    choices: [{ index: 0, message: { role: 'assistant', content, ...message }, finish_reason: finishReason }],
    usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 },
  });
}

const verdict =
  (answer: string) =>
  (quote = '', reason = `The stand-in says ${answer}.`) =>
    says(JSON.stringify({ quote, reason, answer }));

export const yes = verdict('yes');
export const no = verdict('no');
export const unsure = verdict('unsure');

export function fails(status: number, message: string, headers?: Record<string, string>): Reply {
  return http(status, { error: { message } }, headers);
}

/** Headers and a blank line, then nothing. */
export const neverEnds: Reply = (response) => {
  response.writeHead(200, { 'content-type': 'application/json' }).write('\n');
};

/** Picks the reply by the request: `depending(({ prompt }) => prompt.includes('Paid') ? yes('Paid') : no())`. */
export function depending(choose: (request: ModelRequest) => Reply): Reply {
  return (response, request) => choose(request)(response, request);
}

/**
 * A scripted OpenAI-compatible server on loopback. It gives the replies in order, and then the last
 * one for ever: `await startStandInModel(fails(429, 'Slow down'), yes('Order 1042 is confirmed'))`.
 */
export async function startStandInModel(...replies: Reply[]) {
  const requests: ModelRequest[] = [];
  const listed: object[] = [];
  let script = replies;
  const server = createServer(async (incoming, response) => {
    if (incoming.method === 'GET') return void response.end(JSON.stringify({ data: listed }));
    const body = (await json(incoming)) as { messages: { content: string | { text?: string }[] }[] };
    const parts = body.messages.flatMap(({ content }) =>
      typeof content === 'string' ? [{ text: content }] : content,
    );
    const request = {
      url: incoming.url ?? '',
      headers: incoming.headers,
      body,
      prompt: parts.map((part) => part.text ?? '').join('\n'),
      hasImage: parts.some((part) => 'image_url' in part),
    };
    requests.push(request);
    const reply = (script.length > 1 ? script.shift() : script[0]) ?? unsure();
    await reply(response, request);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  const settings = { name: 'stand-in', baseUrl, apiKey: 'sk-stand-in-0123456789' };
  return {
    requests,
    /** Its list of models, which is empty at first. */
    listed,
    /** For `new Model(…)`. */
    settings,
    /** For the command. */
    env: { TASKRUN_MODEL: settings.name, OPENAI_BASE_URL: baseUrl, OPENAI_API_KEY: settings.apiKey },
    /** Replaces the script. */
    reply(...next: Reply[]) {
      script = next;
    },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export type StandInModel = Awaited<ReturnType<typeof startStandInModel>>;
