import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'vitest';
import {
  ANSWER,
  asking,
  BREAK,
  CLIENTS,
  chat,
  event,
  FIRST_HALF,
  STAY_OPEN,
  streaming,
  tokens,
} from '../support/chat-pages.js';
import { endsWith, extracts, scenarios } from '../support/scenarios.js';

const scenario = scenarios({ args: ['--workers', '6', '--screenshots', 'off'] });
const [FIRST, SECOND] = ['Let me look up the tables for your harbour', 'High water comes at noon tomorrow'];
const both = extracts({ answer: `${FIRST}\n${SECOND}` });

/** Longer than a text must be still for. */
const TOOL_MS = 1200;

/** A message with `html` starts a bubble, or adds something else to the conversation. */
const DRAWS = `const plain = got; got = (data) => {
  const { html } = data[0] === '{' ? JSON.parse(data) : {};
  if (html) { main.insertAdjacentHTML('beforeend', html); answer = undefined } else plain(data) }`;
const inTwoParts = (between: string, ...more: string[]) => [
  event({ text: FIRST }),
  event({ html: between }),
  ...more,
  TOOL_MS,
  event({ text: SECOND }),
];
const asked = (page, script, spec = asking()) => ({ page, routes: { '/ask': streaming(script) }, spec });

for (const [name, between] of Object.entries({
  'a tool call': '<div>Used search</div>',
  'a tool call that matches too': '<div class="answer"><button>Used search</button></div>',
  'thinking that matches too': '<div class="think-box"><p class="answer">Let me see now</p></div>',
}))
  scenario(`two bubbles round ${name}`, asked(chat(CLIENTS.fetch, DRAWS), inTwoParts(between)), both);

scenario(
  'an end message before a tool call is not the end',
  asked(
    chat(CLIENTS.fetch, DRAWS),
    inTwoParts('<hr>', event({ finish_reason: 'tool_calls' }), event('[DONE]')),
  ),
  both,
);
scenario(
  'neither the question nor an earlier answer that is drawn again is a part, and checks see both parts',
  asked(
    `${chat(
      `main.innerHTML = '<p class="answer">An earlier answer about volcanoes (1 minute ago)</p>';
       add('answer').append(document.querySelector('input').value); ${CLIENTS.fetch}`,
      DRAWS,
    )}<input aria-label="Message">`,
    inTwoParts('<hr>'),
    `steps:
      - { fill: Message, with: When is high water? }
      - click: Send
      - wait: { complete: .answer }
      - expect: { element: .answer, contains: harbour, notContains: volcanoes }
extract: { answer: { from: .answer, as: markdown }, all: { from: .answer, all: true } }
accept: { field: all, count: 4 }`,
  ),
  ({ data, error }) => expect(data.answer, error?.message).toBe(`${FIRST}\n\n${SECOND}`),
);
scenario(
  'nor is a question that was picked from suggestions',
  asked(chat(`add('answer').append('Send'); ${CLIENTS.fetch}`, DRAWS), inTwoParts('<hr>')),
  both,
);
scenario(
  'a conversation that the server draws anew',
  {
    page: '<form action="/chat"><button>Send</button></form>',
    routes: {
      '/chat': `<p>Hello?</p><p class="answer">Hello!</p><p>When?</p><p class="answer">${FIRST}</p><p class="answer">${SECOND}</p>`,
    },
    spec: asking(),
  },
  both,
);

const followUp = (links: string) =>
  asked(
    chat(
      CLIENTS.fetch,
      `${DRAWS}; main.innerHTML = '<div class="answer">Volcanoes <p class="sources"><a href="/old">1</a></p></div>'`,
    ),
    [event({ html: `<div class="answer">${ANSWER} ${links}</div>` })],
    `steps:
      - click: Send
      - wait: { complete: .answer }
extract:
  within: { from: { css: a, within: .answer }, all: true, optional: true }
  inBox: { from: { css: a, within: .sources }, all: true, optional: true }
  selected: { from: .answer a, all: true, optional: true }
  first: { from: { css: a, within: { css: .answer, nth: 0 } }, all: true }
accept: { field: first, count: 1 }`,
  );
scenario(
  'a follow-up has only its own sources',
  followUp('<p class="sources"><a href="/new">2</a></p>'),
  extracts({ within: ['2'], inBox: ['2'], selected: ['2'], first: ['1'] }),
);
scenario(
  'a follow-up without sources gets none from an earlier answer',
  followUp(''),
  extracts({ within: [], inBox: [], selected: [], first: ['1'] }),
);

const showing = (html: string, script) => asked(chat(CLIENTS.fetch, DRAWS), [...script, event({ html })]);
scenario(
  'a break that only the page shows fails',
  showing('<div role="alert">Something went wrong</div>', FIRST_HALF),
  endsWith('STREAM_BROKEN', 'the page said "Something went wrong"'),
);
scenario(
  'another notice does not',
  showing('<div role="alert">Chat saved</div>', tokens()),
  extracts({ answer: ANSWER }),
);

scenario(
  'a page that clears a broken answer and starts a heartbeat fails',
  {
    page: chat(`await read('/ask').catch(() => answer.remove()); read('/heartbeat')`),
    routes: {
      '/ask': streaming([...FIRST_HALF, BREAK]),
      '/heartbeat': streaming([event('ALIVE'), STAY_OPEN]),
    },
    spec: asking(),
  },
  endsWith('STREAM_BROKEN', '/ask broke off'),
);

// Socket.IO as Chainlit uses it, here by polling alone. The spec needs no `until`.
const DROP = Symbol('drop the connection');
const emit = (name: string, payload = {}) => `42${JSON.stringify([name, payload])}`;
const [START, END] = [emit('task_start'), emit('task_end')];
const says = (output: string) => emit('new_message', { output });
const RAISES = emit('update_message', { type: 'run', isError: true, output: 'The model went away' });

function polled(script: (string | number | symbol)[]) {
  const left = [...script];
  return {
    page: chat(`for (;;) for (const packet of (await (await fetch('/io?EIO=4&sid=a')).text()).split('\\x1e')) {
      const [name, { output }] = JSON.parse(packet.slice(2));
      if (name === 'new_message') add('answer').append(output) }`),
    routes: {
      '/io': async (_request, response) => {
        if (typeof left[0] === 'number') await delay(left.shift() as number);
        if (left[0] === DROP) response.socket.destroy();
        else if (left.length > 0) response.end(left.shift());
      },
    },
    spec: asking(),
  };
}
scenario('a job in two parts', polled([`${START}\x1e${says(FIRST)}`, 4000, says(SECOND), END]), both);
scenario(
  'a job that raises',
  polled([START, says(FIRST), RAISES, END]),
  endsWith('STREAM_BROKEN', 'had failed'),
);
scenario('a job that is refused', polled([START, RAISES, END]), endsWith('STREAM_BROKEN', 'had failed'));
scenario(
  'a job that loses its connection',
  polled([START, says(FIRST), DROP]),
  endsWith('STREAM_BROKEN', 'broke off'),
);
scenario(
  "a tool's job is not the answer's",
  polled([says(FIRST), START, END]),
  endsWith('CHECK_ERROR', '"until"'),
);
