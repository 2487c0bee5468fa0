import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';

/**
 * A stand-in for a chat endpoint. It knows the job, so it measures a runner's own cost and no model's skill.
 * `answer` reads one runner's prompts: it is given `{ text, last }` and returns `{ purpose, reply }`.
 */
export async function startModel(answer, latencyMs) {
  const calls = [];
  const faults = [];
  const server = createServer(async (request, response) => {
    try {
      const { messages, model, response_format: format } = await json(request);
      const parts = messages.flatMap(({ content }) => (Array.isArray(content) ? content : { text: content }));
      const texts = parts.flatMap(({ text }) => text ?? []);
      const text = texts.join('\n');
      const { purpose, reply } = answer({ text, last: texts.at(-1) });
      const characters = text.length + (JSON.stringify(format?.json_schema)?.length ?? 0);
      calls.push({ purpose, characters, images: parts.filter((part) => part.image_url).length });
      await setTimeout(latencyMs);
      const content = typeof reply === 'string' ? reply : JSON.stringify(reply);
      response.setHeader('content-type', 'application/json').end(completionOf(model, content));
    } catch (error) {
      faults.push(error.message);
      response.writeHead(400).end(error.message);
    }
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/v1`, calls, faults, stop: () => server.close() };
}

const completionOf = (model, content) =>
  JSON.stringify({
    id: 'stand-in',
    object: 'chat.completion',
    created: 0,
    model,
    choices: [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content } }],
    usage: { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 },
  });
