import { expect } from 'vitest';
import { endsWith, passed, scenarios } from '../support/scenarios.js';
import { form, only, sending } from './support.js';

const scenario = scenarios();
const POST = "fetch('/save', { method: 'POST', body: this.value })";
const saved = [];
const counting = (name) => ({
  '/save': (_request, response) => {
    saved.push(name);
    response.end('ok');
  },
});
const timesSaved = (name) => saved.filter((each) => each === name).length;

scenario(
  'the fill fails, Save is not sent, and the clean-up still clicks',
  {
    page: `<input aria-label="Seats" onchange="value = 10; note.innerHTML = '<b>70</b> is too many'"><p id="note">.</p>
      <button onclick="${POST}">Save</button><button onclick="fetch('/undo')">Undo</button>`,
    routes: { ...counting('held'), '/undo': counting('undo')['/save'] },
    spec: `${only('{ fill: Seats, with: 70 }', 'click: Save')}\nfinally: [click: Undo]`,
  },
  (result) => {
    endsWith('ACTION_FAILED', 'did not keep "70": it holds "10"')(result);
    expect(result.steps[1]).toMatchObject({ name: 'fill Seats', status: 'failed' });
    expect([timesSaved('held'), timesSaved('undo')]).toEqual([0, 1]);
  },
);

const LOSING = {
  'a timer that ends after Save': `<input aria-label="Code" onblur="setTimeout(() => this.value = '', 250)">`,
  "the server's answer": `<input aria-label="Code" onblur="${POST}.then(() => this.value = '')">`,
  'a field that is built again': `<p id="p"><input id="c" aria-label="Code" onblur="setTimeout(() => p.innerHTML += '')"></p>`,
  'a shadow root': `<p><template shadowrootmode="open"><input aria-label="Code" onchange="value = ''"></template></p>`,
  'a frame': `<iframe srcdoc="<input aria-label=Code onblur='value = null'>"></iframe>`,
};
for (const [name, field] of Object.entries(LOSING)) {
  scenario(
    `text is lost through ${name}`,
    {
      page: `${field}<button>Save</button>`,
      routes: { '/save': (_request, response) => void setTimeout(() => response.end('no'), 300) },
      spec: only('{ fill: Code, with: AB12 }', 'click: Save'),
    },
    endsWith('ACTION_FAILED', 'lost the focus'),
  );
}

scenario('values that the page writes its own way, and fields that set each other', {
  page: form(`<input name="a" aria-label="Day" onblur="value = 'March 4, 2027'">
    <input name="b" aria-label="Price" onblur="value = '1,234.50 EUR'">
    <input name="c" id="c" aria-label="Celsius"><input name="d" aria-label="Kelvin" oninput="c.value = value - 273">
    <input name="e" aria-label="Due" onblur="value = 'Friday'">`),
  spec: sending(
    [
      '{ fill: Day, with: 3/4/2027 }',
      '{ fill: Price, with: 1234.5 }',
      '{ fill: Celsius, with: 5 }',
      '{ fill: Kelvin, with: 300 }',
      '{ fill: Due, with: tomorrow, expect: { see: Send } }',
    ],
    'a=March 4, 2027 & b=1,234.50 EUR & c=27 & d=300 & e=Friday',
  ),
});

scenario('a tag, a suggestion, a search and a message take the text out of their fields', {
  page: `<span id="tags"></span><input aria-label="Tags" onblur="tags.innerHTML += '<span>' + value + '<i>×</i></span>'; value = ''">
    <div><input id="city" aria-label="City" oninput="hits.hidden = false" onblur="value = ''">
    <ul id="hits" hidden onclick="out.append('New York;')"><li>New York</li></ul></div>
    <input aria-label="Find" onchange="fetch('/find?q=' + value); value = ''"><button>Go</button>
    <input id="m" aria-label="Message" onblur="setTimeout(() => {}, 200)" onkeydown="if (event.key === 'Enter') send()">
    <button onclick="send()">Send</button><p id="out"></p>
    <script>const send = () => { out.append(m.value.length + ';'); m.value = ''; };</script>`,
  routes: { '/find': 'ok' },
  spec: `
    steps:
      - { fill: Tags, with: red }
      - { fill: City, with: NYC }
      - click: New York
      - { fill: Find, with: lamp }
      - click: Go
      - { fill: Message, with: Hello }
      - click: Send
      - { fill: Message, with: Bye }
      - press: Enter
    accept: { element: "#out", equals: "New York;5;3;" }`,
});

scenario(
  'a field that saves on Enter and on being left saves once',
  {
    page: `<input aria-label="Title" onblur="${POST}" onkeydown="if (event.key === 'Enter') ${POST}">`,
    routes: counting('enter'),
    spec: only('{ fill: Title, with: Notes }', 'press: Enter'),
  },
  (result) => {
    passed(result);
    expect(timesSaved('enter')).toBe(1);
  },
);

scenario('suggestions can be what a task is for', {
  page: `<input role="combobox" aria-label="City" oninput="l.hidden = false" onblur="value = ''"><p id="l" role="option" hidden>London</p>`,
  spec: 'steps: [{ fill: City, with: Lon }]\naccept: { see: London }',
});

scenario(
  'a write that Save has put off is still blamed on Save, once the field has been left',
  {
    // The message hides the write's cause, as React's scheduler does.
    page: `<input aria-label="Seats" onblur="setTimeout(() => {}, 900)">
      <button onclick="setTimeout(() => postMessage(1), 5000)">Save</button>
      <script>onmessage = () => fetch('/save', { method: 'POST' })</script>`,
    routes: { '/save': (_request, response) => void response.writeHead(500).end() },
    spec: 'steps: [{ fill: Seats, with: 70 }, { click: Save }]\naccept: { see: Save }',
  },
  ({ steps }) => expect(steps.find(({ error }) => error?.code === 'HTTP_ERROR').name).toBe('click Save'),
);
