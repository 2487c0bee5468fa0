import { setTimeout as delay } from 'node:timers/promises';

export const WORDS = 'Tides rise because the moon pulls the oceans toward itself twice every day'.split(
  /(?= )/,
);
export const ANSWER = WORDS.join('');

export const event = (data: unknown) => `data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`;
export const tokens = (words = WORDS) => words.map((text) => event({ text }));
export const [FIRST_HALF, SECOND_HALF] = [tokens(WORDS.slice(0, 6)), tokens(WORDS.slice(6))];

export const BREAK = Symbol('break the connection');
export const STAY_OPEN = Symbol('never end');

/** A route that writes these pieces. A number is a pause, in milliseconds. */
export function streaming(script: (string | number | symbol)[], type = 'text/event-stream') {
  return async (_request, response) => {
    response.writeHead(200, { 'content-type': type, 'x-content-type-options': 'nosniff' }).flushHeaders();
    for (const piece of script) {
      if (piece === STAY_OPEN) return;
      // Unlike a reset, this lets all that was written arrive first.
      if (piece === BREAK) return void response.socket.end();
      if (typeof piece === 'string') response.write(piece);
      await delay(typeof piece === 'number' ? piece : 15);
    }
    response.end();
  };
}

/** Ways for a page to receive `/ask`. Each hands the messages to `got`, and keeps quiet about any trouble. */
export const CLIENTS = {
  fetch: `read('/ask').catch(() => {})`,
  xhr: `const xhr = new XMLHttpRequest(); let at = 0; xhr.open('POST', '/ask');
    xhr.onprogress = () => { take(xhr.responseText.slice(at)); at = xhr.responseText.length }; xhr.send()`,
  events: `const source = new EventSource('/ask');
    source.onmessage = ({ data }) => got(data); source.onerror = () => source.close()`,
};

/** A chat with an earlier answer. `ask` runs on Send, and `setUp` at the start, where it may replace `got` or `show`. */
export function chat(ask = CLIENTS.fetch, setUp = '') {
  return `<!doctype html><meta charset="utf-8"><title>Chat</title>
    <main><p class="answer">An earlier answer about volcanoes</p></main><aside></aside><button>Send</button>
    <script>
      const main = document.querySelector('main'), aside = document.querySelector('aside');
      const add = (name) => main.appendChild(Object.assign(document.createElement('p'), { className: name }));
      let answer, rest = '';
      let show = (text) => (answer ??= add('answer')).append(text);
      let got = (data) => data[0] === '{' && JSON.parse(data).text && show(JSON.parse(data).text);
      let take = (text) => {
        const lines = (rest + text).split('\\n');
        rest = lines.pop();
        for (const line of lines) if (line.startsWith('data: ')) got(line.slice(6));
      };
      async function read(path, init = { method: 'POST' }) {
        const reader = (await fetch(path, init)).body.pipeThrough(new TextDecoderStream()).getReader();
        for (let chunk; !(chunk = await reader.read()).done; ) if (take(chunk.value) === 'enough') return reader.cancel();
      }
      document.querySelector('button').onclick = async () => { ${ask} };
      ${setUp}
    </script>`;
}

export const asking = (options = '', timeout = '60s') => `
  limits: { step: 60s }
  steps:
    - click: Send
    - wait: { complete: .answer${options && `, ${options}`} }
      timeout: ${timeout}
  extract: { answer: .answer }
  accept: { field: answer, minLength: 5 }`;
