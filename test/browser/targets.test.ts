import { expect } from 'vitest';
import { after, endsWith, extracts, passed, scenarios } from '../support/scenarios.js';

const scenario = scenarios();

/** Every click is written into the page, so that a spec can say which element it reached. */
const recording = (html) =>
  `${html}<p id="log">clicked</p><script>addEventListener('click', (event) => { const hit = event.composedPath().find((each) => each.dataset?.id); if (hit) log.append(' ' + hit.dataset.id); })</script>`;

const clicks = (name, html, target, id) =>
  scenario(name, {
    page: recording(html),
    spec: `
      steps:
        - click: ${target}
      accept: { element: "#log", equals: clicked ${id} }`,
  });

const refuses = (name, html, target, code, message) =>
  scenario(
    name,
    {
      page: recording(html),
      spec: `
        steps:
          - click: ${target}
            timeout: 1s
        accept: { see: clicked }`,
    },
    endsWith(code, message),
  );

clicks(
  'words name a control, not a heading',
  '<h1>Sign in</h1><button data-id="b">Sign in</button>',
  'Sign in',
  'b',
);
clicks(
  'words ignore case, spacing, quotes and a trailing ellipsis',
  '<button data-id="b">Don’t  <b>SAVE</b>…</button>',
  "don't save",
  'b',
);
clicks(
  'words are the whole name',
  '<button data-id="a">Save all</button><button data-id="b">Save</button>',
  'Save',
  'b',
);
clicks(
  'words are never a pattern',
  '<button data-id="a">axb</button><button data-id="b">a.b</button>',
  'a.b',
  'b',
);
clicks('an icon is known by its label', '<button data-id="b" aria-label="Close">×</button>', 'Close', 'b');
clicks(
  'a button with a text of its own is known by its label element too',
  '<label for="b">Delivery</label><p><button id="b" data-id="b">Choose</button>',
  '{ role: button, name: Delivery }',
  'b',
);
clicks(
  "looking for a name leaves a control's `labels` as the page had them",
  `<button id="a"><i>A</i></button><button id="b" onclick="this.dataset.id = a.labels + (this.labels instanceof NodeList)"><i>B</i></button>
    <script>Object.defineProperty(a, 'labels', { value: 'own-', configurable: true })</script>`,
  'B',
  'own-true',
);
clicks(
  'a submit input is known by its value',
  '<input type="submit" value="Log in" data-id="b">',
  'Log in',
  'b',
);
clicks(
  'a hidden twin is passed over',
  '<button hidden>Go</button><button data-id="b">Go</button>',
  'Go',
  'b',
);
clicks('Chinese names', '<button data-id="b">确 定</button><button>确定删除</button>', '确定', 'b');
clicks(
  'a home-made control is known by its listener',
  '<div>Open</div><span data-id="b" id="b">Open</span><script>b.addEventListener("click", () => {})</script>',
  'Open',
  'b',
);
clicks(
  'a control in a modal dialog beats its twin behind it',
  '<button>Delete</button><dialog id="d"><button data-id="b">Delete</button></dialog><script>d.showModal()</script>',
  'Delete',
  'b',
);

const ROWS = `<table><tr><td>INV-10</td><td><button data-id="10">Pay</button></td></tr>
  <tr><td>INV-1</td><td><button data-id="1">Pay</button></td></tr></table>`;
clicks('has means whole words', ROWS, '{ role: button, name: Pay, within: { role: row, has: INV-1 } }', '1');
clicks(
  'matches takes a pattern',
  ROWS,
  String.raw`{ css: button, within: { css: tr, matches: 'INV-\d\d' } }`,
  '10',
);
clicks('nth counts from the end', ROWS, '{ text: Pay, nth: -1 }', '1');
clicks('xpath', ROWS, '//tr[1]//button', '10');
clicks('testId', '<i data-testid="go" data-id="b">x</i>', '{ testId: go }', 'b');
clicks(
  'within a legend means its fieldset',
  '<fieldset><legend>Home</legend><button>Edit</button></fieldset><fieldset><legend>Work</legend><button data-id="b">Edit</button></fieldset>',
  '{ text: Edit, within: Work }',
  'b',
);

refuses(
  'several matches fail, and are listed with their rows',
  ROWS,
  'Pay',
  'TARGET_AMBIGUOUS',
  /INV-10 Pay[\s\S]*INV-1 Pay/,
);
refuses('a position past the end is no match', ROWS, '{ text: Pay, nth: -3 }', 'TARGET_NOT_FOUND');
refuses('plain text is not a control', '<h1>Checkout</h1>', 'Checkout', 'TARGET_NOT_FOUND');
refuses(
  'part of a name is not the name',
  '<button><span>Delete</span> all</button>',
  'Delete',
  'TARGET_NOT_FOUND',
  'The page has "Delete all"',
);
refuses('a tag name gets a hint', '<h1>Hello</h1>', 'h1', 'TARGET_NOT_FOUND', '{ css: "h1" }');
refuses(
  'a hidden match is said to be hidden',
  '<button hidden>Go</button>',
  'Go',
  'TARGET_NOT_FOUND',
  'but hidden',
);
refuses(
  'a disabled control says so',
  '<button disabled>Go</button>',
  'Go',
  'ACTION_FAILED',
  'it is disabled',
);
refuses('a broken selector says so', '', '"#a >> b"', 'BAD_SELECTOR', 'not a valid CSS selector');
refuses(
  'a covered control names its cover',
  '<button>Go</button><div id="veil" style="position:fixed;inset:0">Wait a moment</div>',
  'Go',
  'TARGET_COVERED',
  '#veil',
);
refuses(
  'a runaway pattern in a target is stopped',
  `<button>${'a'.repeat(60)}!</button>`,
  "{ css: button, matches: '^(a+)+$' }",
  'BAD_PATTERN',
  'was stopped',
);

scenario(
  'dead and ambiguous entries cost no timeout, and the winner is reported',
  {
    page: recording(ROWS),
    spec: `
      steps:
        - click: ["#gone", Pay, "[data-id='1']"]
          timeout: 60s
      accept: { see: clicked 1 }`,
  },
  (result) => {
    passed(result);
    expect(result.steps[1]).toMatchObject({ via: 'fallback', chain: { winner: 2 } });
    expect(result.steps[1].ms).toBeLessThan(20_000);
  },
);

scenario(
  'a first entry that is only late beats a fallback that is there',
  {
    page: recording(`<button data-id="old">Old</button>
      <script>fetch('/slow').then(() => document.body.insertAdjacentHTML('afterbegin', '<button data-id="new">New</button>'))</script>`),
    routes: { '/slow': after(4000, '') },
    spec: `
      steps:
        - click: [New, Old]
      accept: { element: "#log", equals: clicked new }`,
  },
  (result) =>
    expect(result.steps.map(({ via, status }) => `${via} ${status}`)).toEqual(Array(3).fill('spec passed')),
);

scenario('a value never becomes selector syntax', {
  page: recording(
    `<button data-id="a" title="x">A</button><button data-id="b" title='x"], [title="x'>it's "B"</button><button id="7" data-id="c">C</button>`,
  ),
  spec: `
    vars:
      title: x"], [title="x
      text: it's "B"
      id: 7
    steps:
      - click: '[title="\${vars.title}"]'
      - click: //button[text()='\${vars.text}']
      - click: "#\${vars.id}"
    accept: { element: "#log", equals: clicked b b c }`,
});

scenario(
  'fields are known by label, placeholder, or the caption beside them',
  {
    page: `<label>Password: <input id="a"></label><label for="b">Password confirmation:</label><input id="b">
      <input id="c" placeholder="Search…"><table><tr><td>City *</td><td><input id="d"></td></tr></table>`,
    spec: `
      steps:
        - { fill: Password, with: one }
        - { fill: { label: Password confirmation }, with: two }
        - { fill: { placeholder: Search }, with: three }
        - { fill: City, with: four }
      extract: { values: { from: { css: input }, all: true } }
      accept: { field: values }`,
  },
  extracts({ values: ['one', 'two', 'three', 'four'] }),
);
