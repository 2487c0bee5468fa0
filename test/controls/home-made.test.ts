import { TOTP } from 'otpauth';
import { expect } from 'vitest';
import { endsWith, passed, scenarios } from '../support/scenarios.js';
import { form, only, sending } from './support.js';

const SEED = 'JBSWY3DPEHPK3PXP';
const scenario = scenarios({
  env: {
    SEED: 'jbsw y3dp ehpk 3pxp',
    ADDRESS: `otpauth://totp/?secret=${SEED}&amp;digits=8&`,
    BAD: 'not-a-seed-189',
  },
});

scenario('a drop-down with no roles, whose list is put at the end of the page', {
  page: `<p>Norway</p>${form('<div><span>Country</span><div id="t" style="cursor:pointer;border:1px solid">Choose</div><input type="hidden" name="c" id="c"></div>')}
    <script>t.onclick = () => { const list = document.body.appendChild(document.createElement('div'));
      list.style = 'position:absolute;top:90px;background:#fff'; list.innerHTML = '<div>Peru</div><div>Norway</div>';
      list.onclick = ({ target }) => { c.value = t.textContent = target.textContent; list.remove(); }; }</script>`,
  spec: sending(['{ select: Country, with: Norway }'], 'c=Norway'),
});

scenario('a virtualised list is scrolled through', {
  page: `${form(`<div id="t" role="combobox" aria-label="Room" onclick="l.hidden = false; draw()">None</div><input type="hidden" name="r" id="r">
    <div id="l" role="listbox" hidden style="height:200px;overflow:auto" onscroll="draw()"><div id="s" style="height:4000px;position:relative"></div></div>`)}
    <script>function draw() { const top = Math.floor(l.scrollTop / 20);
      s.innerHTML = Array.from({ length: 11 }, (_, i) => '<div role="option" style="position:absolute;top:' + (top + i) * 20 + 'px">Room ' + (top + i) + '</div>').join(''); }
      s.onclick = ({ target }) => { r.value = t.textContent = target.textContent; l.hidden = true; }</script>`,
  spec: sending(['{ select: Room, with: Room 87 }'], 'r=Room 87'),
});

const AUTOCOMPLETE = `${form('<div><label>City <input id="q"></label><ul id="l"></ul></div><input type="hidden" name="c" id="c">')}
  <script>let timer; q.oninput = () => { clearTimeout(timer); timer = setTimeout(() => {
    l.innerHTML = ['Oslo, Norway', 'Paris, France', 'Paris, Texas'].filter((each) => each.startsWith(q.value)).map((each) => '<li>' + each.replace(q.value, '<b>$&</b>') + '</li>').join(''); }, 200); };
    l.onclick = ({ target }) => { c.value = q.value = target.closest('li').textContent; l.innerHTML = ''; }</script>`;

scenario('an autocomplete', {
  page: AUTOCOMPLETE,
  spec: sending(['{ select: City, with: Oslo }'], 'c=Oslo, Norway'),
});
scenario(
  'two suggestions that fit are a tie',
  { page: AUTOCOMPLETE, spec: only('{ select: City, with: Paris }') },
  endsWith('TARGET_AMBIGUOUS', 'Paris, Texas'),
);

scenario('fields that need keys, are rebuilt, or say how they write dates', {
  page: `${form(`<label>Phone <input name="p" id="p"></label><label>Filter <input name="k" id="k"></label><input type="hidden" name="h" id="h">
    <p id="w"><label>Name <input name="n"></label></p><label>Due <input name="d" placeholder="DD.MM.YYYY"></label><label>Day <input type="date" name="e"></label>`)}
    <script>let digits = ''; document.addEventListener('keydown', (e) => { if (e.target === p && /^\\d$/.test(e.key)) digits += e.key; });
    p.oninput = () => { p.value = digits.replace(/^(...)(.)/, '($1) $2'); };
    k.addEventListener('keyup', () => { h.value = k.value; });
    let rebuilds = 2; w.oninput = () => { if (rebuilds-- > 1) w.innerHTML = '<label>Name <input name="n"></label>'; }</script>`,
  spec: sending(
    [
      '{ fill: Phone, with: 5551234 }',
      '{ fill: Filter, with: ab }',
      '{ fill: Name, with: Ann }',
      '{ fill: Due, with: 2027-03-04 }',
      '{ fill: Day, with: 4 March 2027 }',
    ],
    'p=(555) 1234 & k=ab & h=ab & n=Ann & d=04.03.2027 & e=2027-03-04',
  ),
});

scenario(
  'text that was sent is not typed again',
  {
    page: `<input aria-label="Scan" oninput="fetch('/scan?code=' + value); value = ''">`,
    routes: { '/scan': 'ok' },
    spec: only('{ fill: Scan, with: A17 }'),
  },
  (result, site) => {
    endsWith('ACTION_FAILED', 'did not keep')(result);
    expect(site.requests.filter(({ path }) => path === '/scan')).toHaveLength(1);
  },
);

const coding = (secret, fields) => ({
  page: `<form action="/in">${fields}<button>Go</button></form>`,
  routes: { '/in': '<p>Sent</p>' },
  spec: `secrets: [${secret}]\nsteps: [{ fill: Code, totp: "\${secrets.${secret}}" }, { click: Go }]\naccept: { see: Sent }`,
});
const sentCode = (digits) => (result, site, run) => {
  passed(result);
  const token = new URL(site.url + site.requests.at(-1).url).searchParams.getAll('c').join('');
  expect(new TOTP({ secret: SEED, digits }).validate({ token, window: 10 })).not.toBeNull();
  expect(JSON.stringify(result) + run.stdout).not.toContain(token);
};
const BOXES = `<fieldset><legend>Code</legend>${'<input name="c" maxlength="1" oninput="nextElementSibling?.focus()">'.repeat(6)}</fieldset>`;

scenario('a one-time code, with a box for each digit', coding('SEED', BOXES), sentCode(6));
scenario(
  'a one-time code from an otpauth address',
  coding('ADDRESS', '<input name="c" aria-label="Code">'),
  sentCode(8),
);
scenario('a seed that is none', coding('BAD', BOXES), endsWith('BAD_VALUE', 'QR code'));

scenario('toggles, a web component, a slider and a button that never holds still', {
  page: `<style>@keyframes drift { to { translate: 200px } } button { animation: drift 1s infinite alternate linear }</style>
    ${form(`<p><span>Alerts</span><span data-state="off" style="display:inline-block;width:30px;height:16px" onclick="a.value = dataset.state = 'on'"></span></p>
    <label for="x">Town</label><x-field id="x"></x-field><div role="slider" tabindex="0" aria-label="Level" aria-valuenow="2" onkeydown="v.value = ++ariaValueNow">o</div>
    <input type="hidden" name="a" id="a"><input type="hidden" name="t" id="t"><input type="hidden" name="v" id="v">`)}
    <script>x.attachShadow({ mode: 'open' }).innerHTML = '<input>'; x.oninput = (e) => { t.value = e.composedPath()[0].value; }</script>`,
  spec: sending(
    ['check: Alerts', '{ fill: Town, with: Oslo }', '{ fill: Level, with: 5 }'],
    'a=on & t=Oslo & v=5',
  ),
});

let scans = 0;
scenario(
  'a field that hands its text on in another form is not typed in again',
  {
    page: `<input aria-label="Code" oninput="if (value.length === 6) { fetch('/scan', { method: 'POST', body: btoa(value) }); value = '' }">`,
    routes: { '/scan': () => String(++scans) },
    spec: only('{ fill: Code, with: A12345 }'),
  },
  (result) => {
    endsWith('ACTION_FAILED', 'did not keep')(result);
    expect(scans).toBe(1);
  },
);

scenario('a list in levels takes a path', {
  page: `${form('<div id="t" role="combobox" aria-label="Place" onclick="a.hidden = false">Choose</div><input type="hidden" name="p" id="p">')}
    <div id="a" role="menuitem" hidden onclick="b.hidden = false">Norway</div>
    <div id="b" role="menuitem" hidden onclick="a.hidden = b.hidden = true; p.value = t.textContent = 'Norway / Bergen'">Bergen</div>`,
  spec: sending(['{ select: Place, with: Norway / Bergen }'], 'p=Norway / Bergen'),
});

scenario('a time field takes a time as it shows it', {
  page: form('<input type="time" name="t" aria-label="Pick-up">'),
  spec: sending(['{ fill: Pick-up, with: "6:45 PM" }'], 't=18:45'),
});
