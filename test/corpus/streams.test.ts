import { createHash } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import {
  ANSWER,
  asking,
  BREAK,
  CLIENTS,
  chat,
  event,
  FIRST_HALF,
  SECOND_HALF,
  STAY_OPEN,
  streaming,
  tokens,
  WORDS,
} from '../support/chat-pages.js';
import { endsWith, extracts, scenarios } from '../support/scenarios.js';

const scenario = scenarios({ args: ['--workers', '8'] });
const whole = extracts({ answer: ANSWER });
const asked = (page, script, more = {}) => ({
  page,
  routes: { '/ask': streaming(script), ...more },
  spec: asking(),
});
const STALL = 4500;

/** `/go` has the script sent to whoever listens at `/ask`. */
function pushing(script) {
  const listeners = new EventEmitter();
  const listening = once(listeners, 'came');
  return {
    '/ask': (_request, response) => void listeners.emit('came', response),
    '/go': (request) => {
      listening.then(([response]) => streaming(script)(request, response));
      return '{}';
    },
  };
}

const withReason = (words) => words.map((text) => event({ text, finish_reason: null }));
for (const [name, script, message] of [
  [
    'closes before the end message that its kind has',
    withReason(WORDS.slice(0, 6)),
    'before its end message',
  ],
  ['runs out of tokens', [...FIRST_HALF, event({ finish_reason: 'length' }), event('[DONE]')], 'cut short'],
  ['reports an error', [...FIRST_HALF, event({ error: 'Overloaded' }), event('[DONE]')], 'Overloaded'],
  [
    'says at its end that it failed',
    [...FIRST_HALF, event({ msg: 'process_completed', success: false })],
    'had failed',
  ],
  ['breaks before any text', [event({ id: 1 }), 300, BREAK], 'broke off'],
] as const)
  scenario(`a stream that ${name} fails`, asked(chat(), [...script]), endsWith('STREAM_BROKEN', message));

scenario(
  'a stream that says at its end that it worked',
  asked(chat(), [...tokens(), event({ msg: 'process_completed', success: true })]),
  whole,
);
scenario(
  'a search that fails on the way, before a pause',
  asked(chat(), [...FIRST_HALF, event({ type: 'search', success: false }), STALL, ...SECOND_HALF]),
  whole,
);

/** The first answer shows that this site ends its streams with `[DONE]`. */
const askedTwice = (second) => ({
  page: chat(`answer = undefined; await read('/ask?' + main.children.length)`),
  routes: {
    '/ask': (request, response) =>
      streaming(request.url.endsWith('?1') ? [event({ text: 'Ask me anything' }), event('[DONE]')] : second)(
        request,
        response,
      ),
  },
  spec: asking().replace('steps:', 'steps:\n    - click: Send\n    - wait: { complete: .answer }'),
});
scenario('a second answer ends as the first did', askedTwice([...tokens(), event('[DONE]')]), whole);
scenario(
  'a second answer that closes without the end of the first fails',
  askedTwice(FIRST_HALF),
  endsWith('STREAM_BROKEN', 'before its end message'),
);

scenario(
  "the page's own apology is not an answer",
  asked(chat(`if (!(await fetch('/ask')).ok) show('Sorry, please come back later')`), [], {
    '/ask': (_request, response) => void response.writeHead(503).end(),
  }),
  endsWith('STREAM_BROKEN', 'HTTP 503'),
);
scenario(
  'a page that gives up on a stalled stream fails',
  asked(
    chat(`const stop = new AbortController(); const plain = show; let timer;
      show = (text) => { plain(text); clearTimeout(timer); timer = setTimeout(() => stop.abort(), 700) };
      read('/ask', { signal: stop.signal }).catch(() => {})`),
    [...FIRST_HALF, STAY_OPEN],
  ),
  endsWith('STREAM_BROKEN', 'given up'),
);
scenario(
  'a page that hangs up on an end message of its own has seen the end',
  asked(
    chat(
      CLIENTS.fetch,
      `const plain = take; take = (text) => { plain(text); return text.includes('fin') && 'enough' }`,
    ),
    [...tokens(), event({ fin: 1 }), STAY_OPEN],
  ),
  whole,
);
scenario(
  'an earlier answer that is drawn again is not the new one',
  { ...asked(chat(`await read('/ask'); main.innerHTML += ''`), [event({ id: 1 })]), spec: asking('', '2s') },
  endsWith('TIMEOUT', 'no new text'),
);
scenario(
  'one stream hands over to another',
  asked(chat(`await read('/ask'); await read('/more')`), FIRST_HALF, {
    '/more': streaming([STALL, ...SECOND_HALF]),
  }),
  whole,
);
scenario(
  'a stream that was open before the question, behind a placeholder',
  asked(
    chat(
      `(answer = add('answer')).append('Thinking'); fetch('/go')`,
      `new EventSource('/ask').onmessage = ({ data }) => answer && got(data);
       const plain = show; show = (text) => { if (answer.textContent === 'Thinking') answer.textContent = ''; plain(text) }`,
    ),
    [],
    pushing([2000, ...FIRST_HALF, 2000, ...SECOND_HALF, 'event: done\ndata: {}\n\n', STAY_OPEN]),
  ),
  whole,
);
scenario(
  'a stream that cannot be read',
  asked(
    chat(CLIENTS.fetch, 'got = (data) => show(atob(data))'),
    WORDS.flatMap((word, index) => [event(btoa(word)), index === 5 ? STALL : 0]),
  ),
  whole,
);
scenario(
  'plain text in chunks',
  asked(chat(CLIENTS.fetch, 'take = show'), [], {
    '/ask': streaming([...WORDS.slice(0, 6), STALL, ...WORDS.slice(6)], 'text/plain'),
  }),
  whole,
);
scenario(
  'an answer that comes whole, and is typed out',
  asked(
    chat(
      `const words = await (await fetch('/ask')).json(); const timer = setInterval(() => words.length ? show(words.shift()) : clearInterval(timer), 150)`,
    ),
    [],
    { '/ask': JSON.stringify(WORDS) },
  ),
  whole,
);
scenario(
  'a footer that was always there does not end a stall',
  {
    ...asked(`${chat()}<footer>Made by AI</footer>`, [...FIRST_HALF, STALL, ...SECOND_HALF]),
    spec: asking('until: { see: Made by AI }'),
  },
  whole,
);

/** Answers a WebSocket's handshake, and sends each word in a frame. A number is a pause. */
const socket = (options, isBroken = false, script: (string | number)[] = WORDS) => ({
  page: chat(
    `new WebSocket(location.origin.replace('http', 'ws') + '/ask').onmessage = ({ data }) => data[0] !== '{' && show(data)`,
  ),
  routes: {
    '/ask': async ({ headers, socket }) => {
      const key = `${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
      const accept = createHash('sha1').update(key).digest('base64');
      socket.write(
        `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
      );
      for (const word of script) {
        if (typeof word === 'number') await delay(word);
        else socket.write(Buffer.from([0x81, word.length, ...Buffer.from(word)]));
      }
      if (isBroken) socket.end();
    },
  },
  spec: asking(options),
});
scenario('a socket says what it needs', socket(''), endsWith('CHECK_ERROR', /socket.*"until".*"quiet/));
scenario('a socket with quiet', socket('quiet: 1s'), whole);
scenario(
  'a socket that breaks fails, even with quiet',
  socket('quiet: 1s', true),
  endsWith('STREAM_BROKEN', 'broke off'),
);
scenario(
  'a socket whose last word is that it failed',
  socket('quiet: 1s', false, [...WORDS.slice(0, 6), '{"status":"failed"}']),
  endsWith('STREAM_BROKEN', 'had failed'),
);
scenario(
  'an until that always held does not end a stall on a socket',
  socket('until: { see: Send }', false, [...WORDS.slice(0, 6), STALL, ...WORDS.slice(6)]),
  whole,
);
