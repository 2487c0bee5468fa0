import { expect } from 'vitest';
import { after, endsWith, extracts, passed, scenarios } from '../support/scenarios.js';

const scenario = scenarios();

const filling = (attributes, value) => ({
  page: `<label>Value <input id="f" ${attributes}></label>`,
  spec: `
    steps:
      - fill: Value
        with: ${value}
    extract: { value: "#f" }
    accept: { see: Value }`,
});

scenario('fill types text as it was written', filling('', '007'), extracts({ value: '007' }));
scenario('fill clears with empty text', filling('value="old"', '""'), extracts({ value: '' }));
scenario(
  'a page may reformat a value',
  filling(`oninput="value = value.toUpperCase().replace(/(..)(?=\\w)/g, '$1 ')"`, 'de89'),
  extracts({ value: 'DE 89' }),
);
scenario(
  'a value that is cut short fails',
  filling('maxlength="3"', 'abcdef'),
  endsWith('ACTION_FAILED', 'it holds "abc"'),
);
scenario(
  'a value that is wiped later fails',
  filling(`oninput="setTimeout(() => { value = ''; }, 300)"`, 'abc'),
  endsWith('ACTION_FAILED', 'did not keep'),
);

scenario(
  'what is typed into a password field is a secret',
  filling('type="password" maxlength="9"', 'hunter2-extra'),
  (result, _, run) => {
    endsWith('ACTION_FAILED')(result);
    expect(JSON.stringify(result) + run.stdout).not.toContain('hunter2');
  },
);

const COUNTRIES = `<label>Country <select id="f"><option>-</option><option value="no">Norway</option><option value="se" disabled>Sweden</option></select></label>`;
const selecting = (value, page = COUNTRIES) => ({
  page,
  routes: { '/options': after(3500, '<option>-</option><option>Oslo</option>') },
  spec: `
    steps:
      - select: Country
        with: ${value}
        timeout: ${page === COUNTRIES ? '1s' : '15s'}
    extract: { value: "#f" }
    accept: { field: value }`,
});

scenario('select chooses by label', selecting('norway'), extracts({ value: 'Norway' }));
scenario('select chooses by value', selecting('no'), extracts({ value: 'Norway' }));
scenario('a missing option lists the others', selecting('Peru'), endsWith('ACTION_FAILED', '"Norway"'));
scenario('a disabled option is refused', selecting('Sweden'), endsWith('ACTION_FAILED', 'disabled'));
scenario(
  'options that come late are waited for',
  selecting(
    'Oslo',
    `${COUNTRIES}<script>fetch('/options').then((r) => r.text()).then((html) => { f.innerHTML = html; })</script>`,
  ),
  extracts({ value: 'Oslo' }),
);
scenario(
  'a choice that the page undoes fails',
  selecting('Norway', `${COUNTRIES}<script>f.onchange = () => { f.selectedIndex = 0; }</script>`),
  endsWith('ACTION_FAILED', 'did not keep'),
);

scenario(
  'check and uncheck click only what needs it, styled boxes included',
  {
    page: `<label><input type="checkbox" checked> On</label><label><input type="checkbox" checked> Off</label>
      <input type="checkbox" id="t" hidden><label for="t">I accept <a href="/terms">the long terms and conditions</a></label>
      <div role="switch" aria-checked="false" onclick="ariaChecked = String(ariaChecked !== 'true')">Dark</div>
      <div class="pill" onclick="classList.toggle('on')">Search</div>`,
    spec: `
      steps:
        - check: On
        - uncheck: Off
        - check: I accept the long terms and conditions
        - check: Dark
        - { check: Search, state: .on }
        - { check: Search, state: .on }
      extract:
        boxes: { from: { css: input }, all: true }
        dark: { from: { role: switch }, attr: aria-checked }
      accept: [{ url: / }, { element: .pill.on }]`,
  },
  extracts({ boxes: ['true', 'false', 'true'], dark: 'true' }),
);

scenario(
  'a toggle whose state cannot be read is not clicked',
  {
    page: `<button onclick="fetch('/hit')">Search</button>`,
    spec: `
      steps:
        - check: Search
      accept: { see: Search }`,
  },
  (result, site) => {
    endsWith('CHECK_ERROR', 'Add "state"')(result);
    expect(site.requests.map(({ path }) => path)).toEqual(['/']);
  },
);

scenario(
  'a toggle that will not switch fails',
  {
    page: '<label><input type="checkbox" onclick="return false"> Agree</label>',
    spec: `
      steps:
        - { check: Agree, timeout: 1s }
      accept: { see: Agree }`,
  },
  endsWith('ACTION_FAILED', 'still off'),
);

scenario('press, hover, scroll and the mouse buttons', {
  page: `<style>#menu { display: none } #top:hover #menu { display: block }</style>
    <div id="top"><span>Account</span><a id="menu" href="#out">Log out</a></div>
    <form action="/found"><input name="q" aria-label="Query"></form>
    <button ondblclick="this.append(' twice')" oncontextmenu="this.append(' right'); return false" id="b">Mouse</button>
    <div style="height: 3000px"></div><script>onscroll = () => { if (scrollY > 2000) document.title = 'At the end'; }</script>`,
  routes: { '/found': '<p>Found</p>' },
  spec: `
    steps:
      - hover: Account
      - { click: Log out, expect: { url: "#out" } }
      - { click: "#b", double: true }
      - { click: "#b", button: right, expect: { see: Mouse twice right } }
      - { scroll: bottom, expect: { title: At the end } }
      - { fill: Query, with: a&b }
      - press: enter
    accept: [{ see: Found }, { url: "/found?q=a%26b" }]`,
});

const DELETING = `<button onclick="if (confirm('Really?')) out.textContent = 'Deleted'">Delete</button><p id="out">Kept</p>`;

scenario(
  'a confirmation is dismissed unless the step accepts it',
  {
    page: DELETING,
    spec: `
      steps:
        - { click: Delete, expect: { see: Kept } }
        - { click: Delete, dialog: accept }
      accept: { see: Deleted }`,
  },
  (result) => {
    passed(result);
    expect(result.steps[1].notes[0]).toContain('Dismissed the dialog "Really?"');
  },
);
