// An OpenAI-compatible endpoint on loopback whose requests someone else answers: a person, or a model that has no API here.
// Usage: node bench/goals/relay.js PORT
//   GET /next gives the oldest open request, and waits for one if there is none.
//   POST /next takes the answer to it as its body, and then does the same.
import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { json, text } from 'node:stream/consumers';

const WAIT_MS = 240_000;

const open = [];
const events = new EventEmitter();
const shownSystems = [];
let shown;

/** A system prompt is long and seldom changes, so each is shown once after a GET. */
function describe({ messages, response_format: format }) {
  const [system, user] = ['system', 'user'].map(
    (role) => messages.find((each) => each.role === role)?.content ?? '',
  );
  const isNew = !shownSystems.includes(system);
  if (isNew) shownSystems.push(system);
  const name = `SYSTEM PROMPT ${shownSystems.indexOf(system) + 1}`;
  const schema =
    format?.json_schema?.name === 'read' || isNew
      ? `\nSCHEMA: ${JSON.stringify(format?.json_schema?.schema)}`
      : '';
  return `${isNew ? `${name}:\n${system}` : `${name}, as before.`}\n\nUSER:\n${typeof user === 'string' ? user : JSON.stringify(user)}\n${schema}\n`;
}

async function next(request, response) {
  if (request.method === 'POST') {
    const message = { role: 'assistant', content: await text(request) };
    shown?.response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ choices: [{ message, finish_reason: 'stop' }] }));
    if (open[0] === shown) open.shift();
  } else shownSystems.length = 0;
  if (open.length === 0)
    await once(events, 'request', { signal: AbortSignal.timeout(WAIT_MS) }).catch(() => {});
  [shown] = open;
  response.end(shown ? describe(shown.body) : 'No request has come.\n');
}

createServer(async (request, response) => {
  if (request.url === '/next') return next(request, response);
  if (request.method !== 'POST') return response.writeHead(404).end();
  const asked = { body: await json(request), response };
  open.push(asked);
  response.on('close', () => open.includes(asked) && open.splice(open.indexOf(asked), 1));
  events.emit('request');
}).listen(Number(process.argv[2]), '127.0.0.1', () =>
  console.log(`OPENAI_BASE_URL=http://127.0.0.1:${process.argv[2]}/v1`),
);
