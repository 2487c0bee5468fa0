import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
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

// These tasks mostly wait, so many run at once.
const scenario = scenarios({ args: ['--workers', '12'] });
const whole = extracts({ answer: ANSWER });
const asked = (page, script, more = {}) => ({
  page,
  routes: { '/ask': streaming(script), ...more },
  spec: asking(),
});

/** Outlasts the 3s for which a click waits by itself. */
const STALL = 4500;
const stalling = [...FIRST_HALF, STALL, ...SECOND_HALF];

for (const [name, client] of Object.entries(CLIENTS)) {
  scenario(`${name}: a stall is not the end`, asked(chat(client), stalling), whole);
  scenario(
    `${name}: a break that the page hides fails`,
    asked(chat(client), [...FIRST_HALF, 300, BREAK]),
    endsWith('STREAM_BROKEN', '/ask broke off'),
  );
}

for (const [when, shown] of [
  ['before it shows anything', ''],
  ['after half of the answer', 'take(first)'],
]) {
  let stream: ServerResponse;
  scenario(
    `a break fails though a lagging page closes the stream ${when}`,
    {
      // The request that is not asynchronous keeps the page busy until the stream has broken.
      page: chat(`const closer = new AbortController();
        const reader = (await fetch('/ask', closer)).body.getReader();
        const first = new TextDecoder().decode((await reader.read()).value); ${shown};
        const busy = new XMLHttpRequest(); busy.open('GET', '/break', false); busy.send();
        await reader.read(); closer.abort()`),
      routes: {
        '/ask': (_, response) => {
          stream = response.writeHead(200, { 'content-type': 'text/event-stream' });
          stream.write(FIRST_HALF.join(''));
        },
        '/break': async () => {
          stream.write(SECOND_HALF[0]);
          await once(stream.socket.end(), 'close');
          return 'Broken';
        },
      },
      spec: asking('', '20s'),
    },
    endsWith('STREAM_BROKEN', '/ask'),
  );
}

scenario(
  'in a frame, after thinking that matches too',
  asked(
    '<iframe src="/chat" height="400"></iframe>',
    [event({ thought: 'Let me consider gravity' }), STALL, ...tokens()],
    {
      '/chat': chat(
        CLIENTS.fetch,
        `const plain = got; got = (data) => data.includes('thought') ? add('answer').append(JSON.parse(data).thought) : plain(data)`,
      ),
    },
  ),
  whole,
);

scenario(
  'an answer that ended before the wait began, among unrelated streams and polls',
  asked(
    chat(
      `new EventSource('/news'); ${CLIENTS.fetch}`,
      `new EventSource('/news').onmessage = ({ data }) => aside.append(data); setInterval(() => fetch('/poll'), 300)`,
    ),
    tokens(),
    {
      '/news': streaming([
        ...Array(40)
          .fill([event('Somebody signed in'), 100])
          .flat(),
        STAY_OPEN,
      ]),
      '/poll': '{}',
    },
  ),
  whole,
);

scenario(
  'a typewriter that pauses, and outlasts the stream',
  asked(
    chat(
      `await read('/ask'); const type = () => { answer.append(queue.shift()); if (queue.length) setTimeout(type, queue.length === 3 ? 2500 : 150) }; answer = add('answer'); type()`,
      'const queue = []; show = (text) => queue.push(text)',
    ),
    tokens(),
  ),
  whole,
);

scenario(
  'a stream left open after its end message',
  asked(chat(), [...tokens(), event('[DONE]'), STAY_OPEN]),
  whole,
);

const polling = (options) => {
  let polls = 0;
  return {
    page: chat(
      `setInterval(async () => { const { text } = await (await fetch('/ask')).json(); (answer ??= add('answer')).textContent = text; if (text.endsWith('day')) aside.textContent = 'Finished' }, 200)`,
    ),
    routes: { '/ask': () => JSON.stringify({ text: WORDS.slice(0, 4 * ++polls).join('') }) },
    spec: asking(options),
  };
};
scenario('polling says what it needs', polling(''), endsWith('CHECK_ERROR', /polling.*"until".*"quiet/));
scenario('polling with until', polling('until: { see: Finished }'), whole);
