import { only } from '../controls/support.js';
import { pairs } from './pairs.js';

const pair = pairs();
const files = { 'a.txt': 'Alpha' };
const twins = (page, done, looksDone) => ({
  done: { files, page: page(done) },
  looksDone: { files, page: page(looksDone) },
  code: 'ACTION_FAILED',
});
const spec = (step) => `limits: { step: 4s }\n${only(step)}`;
const LIST =
  '<div id="l" role="listbox" hidden><div role="option">Norway</div><div role="option">Peru</div></div>';

pair('a list closes on the click, and the choice is not taken', {
  spec: spec('{ select: Country, with: Norway }'),
  ...twins(
    (
      choice,
    ) => `<div id="t" role="combobox" aria-label="Country" onclick="l.hidden = false">Choose</div>${LIST}
      <script>l.onclick = ({ target }) => { l.hidden = true; t.textContent = ${choice}; }</script>`,
    'target.textContent',
    '"Peru"',
  ),
});

pair('an autocomplete holds only what was typed', {
  spec: spec('{ select: Country, with: Norway }'),
  ...twins(
    (effect) =>
      `<input id="t" aria-label="Country" oninput="l.hidden = false">${LIST}<script>l.onclick = ({ target }) => { l.hidden = true; ${effect} }</script>`,
    't.value = target.textContent',
    '',
  ),
});

pair('a widget shows the choice, and its hidden select does not have it', {
  spec: spec('{ select: Country, with: Norway }'),
  ...twins(
    (
      effect,
    ) => `<label for="s">Country</label><select id="s" hidden><option>Peru</option><option>Norway</option></select><div id="t" role="combobox" onclick="l.hidden = false">Peru</div>${LIST}
      <script>l.onclick = ({ target }) => { l.hidden = true; t.textContent = target.textContent; ${effect} }</script>`,
    's.value = t.textContent',
    '',
  ),
});

pair('a calendar sets the day before', {
  spec: spec('{ fill: Due, with: 2027-03-14 }'),
  ...twins(
    (
      shift,
    ) => `<input id="t" aria-label="Due" readonly onclick="c.hidden = false"><div id="c" hidden><b>March 2027</b><div>${Array.from({ length: 31 }, (_, day) => `<button>${day + 1}</button>`).join('')}</div></div>
      <script>c.onclick = ({ target }) => { c.hidden = true; t.value = (target.textContent - ${shift}) + '.3.2027'; }</script>`,
    0,
    1,
  ),
});

pair('a file is thrown away with a message that names it', {
  spec: spec('{ upload: Receipt, with: a.txt }'),
  ...twins(
    (words) =>
      `<input type="file" aria-label="Receipt" onchange="out.textContent = files[0].name + ' ${words}'; value = ''"><p id="out"></p>`,
    'attached',
    'is too large',
  ),
});

pair('a card is dropped and stays where it was', {
  spec: spec('{ drag: Card, to: "#d" }'),
  ...twins(
    (effect) =>
      `<div draggable="true" id="c">Card</div><div id="d" style="height:80px" ondragover="return false" ondrop="event.preventDefault(); ${effect}">Done</div>`,
    'this.append(c)',
    "style.background = 'green'",
  ),
});

pair('an earlier choice stays beside the new one', {
  spec: spec('{ select: Country, with: [Norway] }'),
  ...twins(
    (
      effect,
    ) => `<div id="t" role="combobox" aria-label="Country" onclick="l.hidden = false" style="border: 1px solid"></div>${LIST}
      <script>const add = (name) => t.insertAdjacentHTML('beforeend', '<span style="display: inline-block">' + name + '<i onclick="event.stopPropagation(); ${effect}">×</i></span>');
      add('Chad'); l.onclick = ({ target }) => { l.hidden = true; add(target.textContent) }</script>`,
    'this.parentElement.remove()',
    '',
  ),
});

pair('a number is brought within bounds as its field is left', {
  spec: spec('{ fill: Seats, with: 70 }'),
  ...twins(
    (most) => `<input role="spinbutton" aria-label="Seats" onblur="value = Math.min(value, ${most})">`,
    99,
    10,
  ),
});

pair('an editor with a hidden field drops some of the text', {
  spec: spec('{ fill: "#editor", with: select 1 }'),
  ...twins(
    (
      most,
    ) => `<div id="editor" style="position: relative"><textarea id="t" style="position: absolute; width: 1px; opacity: 0"></textarea><pre id="p">old</pre></div>
      <script>t.oninput = () => { p.textContent = t.value.slice(0, ${most}); t.value = '' };
      t.oncopy = (event) => event.clipboardData.setData('text/plain', p.textContent)</script>`,
    99,
    3,
  ),
});

const saving = (step) => `limits: { step: 4s }\n${only('{ fill: Arrival, with: soon }', ...step)}`;
const arrival = (onLeaving) => `<form onsubmit="fetch('/save', { method: 'POST' }); return false">
  <input id="a" aria-label="Arrival" value="today" onblur="${onLeaving}"><input aria-label="Name"><button>Save</button></form>`;
for (const [when, steps] of Object.entries({
  'by Save': ['click: Save'],
  'by the next field': ['{ fill: Name, with: Ann }'],
  'by no step': [],
  'by no step, after Enter': ['press: Enter'],
})) {
  pair(`a field drops its text as it is left ${when}`, {
    spec: saving(steps),
    done: { page: arrival('value = value.toUpperCase()'), routes: { '/save': 'ok' } },
    looksDone: { page: arrival("value = ''"), routes: { '/save': 'ok' } },
    code: 'ACTION_FAILED',
    message: 'lost the focus',
  });
}

pair('a field goes back to its old text a moment after it is left', {
  spec: saving(['{ fill: Name, with: Ann }']),
  ...twins((text) => arrival(`setTimeout(() => a.value = '${text}', 200)`), 'Soon', 'today'),
});

const moveMenu = (effect) => `<select aria-label="Move to" onchange="${effect}; selectedIndex = 0">
  <option value="">Move to…</option><option>Archive</option></select><ul><li id="mail">Invoice<li>Hello</ul><p id="note"></p>`;
for (const refusal of ['Ask your manager first', 'Nur für Mitglieder: Archive']) {
  pair(`a menu goes back to its prompt, and says "${refusal}"`, {
    spec: spec('{ select: Move to, with: Archive }'),
    ...twins(moveMenu, 'mail.remove()', `note.textContent = '${refusal}'`),
  });
}
