// Each page imitates the way that a widget library builds a control.
import { endsWith, passed, scenarios } from '../support/scenarios.js';
import { form, only, sending } from './support.js';

const scenario = scenarios();
const quick = (step: string) => only(`{ ${step}, timeout: 1s }`);

const segment = (min, max, text = '--') =>
  `<span role="spinbutton" contenteditable aria-valuemin="${min}" aria-valuemax="${max}">${text}</span>`;
const DATE = [segment(1, 12, '01'), segment(1, 31, '31'), segment(1, 9999, '2020')].join('/');
const TIME = `${segment(1, 12)}:${segment(0, 59)} ${segment(0, 1, 'AM')}`;
const SEGMENTED = `${form(`<div role="group" aria-label="Arrival">${DATE} ${TIME}<input type="hidden" name="a"></div>
  <div role="group" aria-label="Stay"><span>${DATE}</span> - <span>${DATE}</span><input type="hidden" name="s"></div>
  <fieldset><legend>Born</legend><label>Day <input name="d"></label><label>Month <input name="m"></label><label>Year <input name="y"></label></fieldset>`)}
  <script>for (const part of document.querySelectorAll('[role=spinbutton]')) {
    let keys; const group = part.closest('[role=group]');
    part.onfocus = () => { keys = ''; };
    part.onkeydown = (event) => { event.preventDefault();
      if (/^\\d$/.test(event.key)) part.textContent = keys += event.key;
      if (event.key === 'ArrowUp') part.textContent = part.textContent === 'AM' ? 'PM' : 'AM';
      if (part.textContent === '2099') part.textContent = '2030';
      group.ariaInvalid = group.textContent.includes('1950');
      group.lastChild.value = group.textContent; }; }</script>`;

scenario('dates, times and ranges in segments', {
  page: SEGMENTED,
  spec: sending(
    [
      '{ fill: Arrival, with: "2027-03-04 18:45" }',
      '{ fill: Stay, with: 2027-03-04 - 3/9/2027 }',
      '{ fill: Born, with: 4 May 1990 }',
      '{ fill: Day, with: "7" }',
    ],
    'a=03/04/2027 06:45 PM & s=03/04/2027 - 03/09/2027 & d=7 & m=05 & y=1990',
  ),
});
scenario(
  'segments that change the date',
  { page: SEGMENTED, spec: quick('fill: Arrival, with: "2099-03-04 18:45"') },
  endsWith('ACTION_FAILED', 'year 2030'),
);
scenario(
  'segments that mark the date as invalid',
  { page: SEGMENTED, spec: quick('fill: Arrival, with: "1950-03-04 18:45"') },
  endsWith('ACTION_FAILED', 'does not accept it'),
);

const star = `<span role="radio" aria-label="star" aria-checked="false" onclick="[...parentNode.children].forEach((each, index) => {
  each.ariaChecked = index <= [...parentNode.children].indexOf(this); if (each === this) stars.value = index + 1; })">*</span>`;
const GROUPS =
  form(`<fieldset><legend>Size</legend><label><input type="radio" name="size" value="s" checked> Small</label>
    <label><input type="radio" name="size" value="l"> Large</label><label><input type="radio" name="size" value="h" onclick="return false"> Huge</label></fieldset>
  <fieldset><legend>Extras</legend><label><input type="checkbox" name="tea" checked> Tea</label><label><input type="checkbox" name="jam"> Jam</label></fieldset>
  <p>Service</p><div>${star.repeat(5)}</div><input type="hidden" name="stars" id="stars">`);

scenario('radio buttons, checkboxes and stars, by the name of their group', {
  page: GROUPS,
  spec: sending(
    [
      '{ select: Size, with: Large }',
      '{ select: Extras, with: [Jam] }',
      '{ fill: Service, with: 4 }',
      '{ fill: Service, with: 2 }',
    ],
    'size=l & jam=on & stars=2',
  ),
});
scenario(
  'a radio button that stays off',
  { page: GROUPS, spec: quick('select: Size, with: Huge') },
  endsWith('ACTION_FAILED', 'it holds "Small"'),
);

const clipped = (name, attributes) => `<div style="width:20px;height:20px;background:navy">
  <div style="position:absolute;width:1px;height:1px;overflow:hidden"><input type="range" aria-label="${name}" ${attributes}></div></div>`;
const SLIDERS =
  form(`${clipped('Budget', 'max="50000" value="0" onkeyup="b.value = value"')}<input type="hidden" name="b" id="b">
  ${clipped('Rows', `name="r" max="2" value="0" aria-valuetext="1" oninput="ariaValueText = [1, 2, 50][value]"`)}
  ${clipped('Heat', `name="h" max="2" value="2" aria-valuetext="Hot" oninput="ariaValueText = ['Cold', 'Warm', 'Hot'][value]"`)}`);

scenario('sliders whose input is clipped, set to what they show', {
  page: SLIDERS,
  spec: sending(
    ['{ fill: Budget, with: 41000 }', '{ fill: Rows, with: 2 }', '{ select: Heat, with: Warm }'],
    'b=41000 & r=1 & h=1',
  ),
});

const SPINNERS = `<div><input aria-label="Guests" inputmode="numeric" onblur="value = Math.min(value, 9)"><button tabindex="-1">-</button><button tabindex="-1">+</button></div>
  <div><input aria-label="Price" type="number" max="9"><button tabindex="-1">-</button><button tabindex="-1">+</button></div>`;
scenario(
  'a number that is brought within bounds as its field is left',
  { page: SPINNERS, spec: quick('fill: Guests, with: 70') },
  endsWith('ACTION_FAILED', 'it holds "9"'),
);
scenario(
  "a number past a spinner's bounds",
  { page: SPINNERS, spec: quick('fill: Price, with: 70') },
  endsWith('ACTION_FAILED', 'does not accept it'),
);
scenario(
  'the same number, where the step expects what follows',
  { page: SPINNERS, spec: quick('fill: Price, with: 70, expect: { see: "+" }') },
  passed,
);

const CODE = 'if (a) {\n  b();\n}';
scenario('a code editor that closes brackets, and takes keys through an EditContext', {
  page: `${form(`<h2>Script</h2><div style="height:60px"><div id="keys" role="textbox" aria-label="Editor content" tabindex="0" style="position:absolute"></div>
    <textarea readonly aria-hidden="true" tabindex="-1"></textarea></div><input type="hidden" name="code" id="code">`)}
    <script>let text = ''; const set = (next) => { text = next; code.value = JSON.stringify(text).replaceAll(' ', '_'); };
      keys.editContext = new EditContext(); keys.editContext.ontextupdate = (event) => set(event.text.replace('{', '{}'));
      keys.onpaste = (event) => { event.preventDefault(); set(event.clipboardData.getData('text/plain')); };
      keys.oncopy = (event) => event.clipboardData.setData('text/plain', text);</script>`,
  spec: sending(
    [`{ fill: Script, with: ${JSON.stringify(CODE)} }`],
    `code=${JSON.stringify(CODE).replaceAll(' ', '_')}`,
  ),
});

const PICKER = `${form('<label for="t">Start</label><div><input id="t"><i>o</i></div><input type="hidden" name="start" id="start">')}
  <div id="panel" hidden style="position:absolute" onmousedown="return false">${Array.from({ length: 14 }, (_, hour) => `<div>${hour + 10}</div>`).join('')}<button id="ok">OK</button></div>
  <script>t.onclick = () => { panel.hidden = false; }; t.onblur = () => { t.value = start.value; panel.hidden = true; };
    ok.onclick = () => { if (t.value.endsWith('5')) start.value = t.value; panel.hidden = true; };</script>`;
scenario('a time that its picker wants confirmed', {
  page: PICKER,
  spec: sending(['{ fill: Start, with: "18:45" }'], 'start=18:45'),
});
scenario(
  'a time that its picker throws away',
  { page: PICKER, spec: quick('fill: Start, with: "18:41"') },
  endsWith('ACTION_FAILED', 'did not keep'),
);

const COMBOBOX = `${form(`<span id="name">City</span><div><input id="city" name="city" role="combobox" aria-labelledby="name" aria-expanded="false" onblur="if (value !== 'Oslo') value = ''">
  <button type="button" tabindex="-1" aria-haspopup="listbox" aria-labelledby="name">v</button></div>`)}
  <div id="list" role="listbox" hidden><div role="option" onclick="city.value = 'Oslo'; list.hidden = true">Oslo</div></div>
  <script>city.oninput = () => { city.ariaExpanded = !(list.hidden = !'Oslo'.startsWith(city.value)); };</script>`;
scenario('a combobox whose button has the same label', {
  page: COMBOBOX,
  spec: sending(['{ select: City, with: Oslo }'], 'city=Oslo'),
});
scenario(
  'a combobox that drops text that is no option',
  { page: COMBOBOX, spec: quick('fill: City, with: Rome') },
  endsWith('ACTION_FAILED', 'no option "Rome"'),
);

const menu = (
  name,
  action,
  attributes = '',
) => `<select aria-label="${name}" ${attributes} onchange="${action}; selectedIndex = 0">
  <option value="">Choose</option><option>Archive</option></select>`;
const MENUS = `<form>${menu('Action', "note.textContent = '3 moved'")}${menu('Tags', 'tags.textContent = value', 'name="tag"')}
  ${menu('Dead', '')}${menu('Locked', "note.textContent = 'You cannot do that'")}${menu('Plan', "note.textContent = 'Ask your manager'", 'name="plan"')}</form>
  <form>${menu('Stock', "note.textContent = 'Sold out: ' + value", 'name="stock"')}</form><p id="note"></p><p id="tags"></p>
  <div><div role="combobox" aria-label="Owner" onclick="owners.hidden = false">Add someone</div><span id="owner"></span></div>
  <div id="owners" role="listbox" hidden><div role="option" onclick="owner.textContent = 'Ann'; owners.hidden = true">Ann</div></div>`;
scenario(
  'selects that act and reset themselves, or show the choice beside them',
  {
    page: MENUS,
    spec: only(
      '{ select: Action, with: Archive, expect: { see: 3 moved } }',
      '{ select: Tags, with: Archive }',
      '{ select: Owner, with: Ann }',
    ),
  },
  passed,
);
scenario('a menu that writes what the spec waits for, or sends its choice', {
  page: MENUS + menu('Send', "fetch('/move/' + value, { method: 'POST' })"),
  routes: { '/move/Archive': 'ok' },
  spec: 'steps: [{ select: Send, with: Archive }, { select: Action, with: Archive }]\naccept: { see: 3 moved }',
});
for (const name of ['Action', 'Dead', 'Locked', 'Plan', 'Stock']) {
  scenario(
    `a select that resets itself and has not acted: ${name}`,
    { page: MENUS, spec: quick(`select: ${name}, with: Archive`) },
    endsWith('ACTION_FAILED', 'did not keep'),
  );
}

const drawing = (
  over,
) => `<svg><g><rect width="120" height="30" fill="tan" onclick="out.textContent = 'Opened'"/>
  <g><text x="10" y="20" pointer-events="none">Inject</text></g>${over}</g></svg><p id="out"></p>`;
scenario('a label in a drawing that lets clicks through to its shape', {
  page: drawing(''),
  spec: 'steps: [click: Inject]\naccept: { see: Opened }',
});
scenario(
  'the same label under another shape',
  { page: drawing('<rect width="120" height="30" opacity=".3"/>'), spec: quick('click: Inject') },
  endsWith('TARGET_COVERED', 'covered'),
);

const canvasGrid = (
  rows,
) => `<canvas><table role="grid" aria-rowcount="${rows}"><thead><tr aria-rowindex="1"><th>Room</th></tr></thead>
  <tbody><tr aria-rowindex="2"><td>Attic</td></tr></tbody></table></canvas><canvas>No canvas here</canvas>`;
const READ_GRID = `extract: { rooms: { from: { role: grid }, as: table } }
accept: [{ field: "rooms[0].Room", equals: Attic }, { see: Attic }, { notSee: No canvas here }]`;
scenario('a grid that is painted on a canvas', {
  page: canvasGrid(2),
  spec: `steps: [scroll: top]\n${READ_GRID}`,
});
scenario(
  'such a grid with rows that it has not painted',
  { page: canvasGrid(60), spec: `steps: [scroll: top]\n${READ_GRID}` },
  endsWith('LIST_INCOMPLETE', '59'),
);

const DAYS = Array.from(
  { length: 31 },
  (_, index) => `<b onclick="day = ${index + 1}; show()">${index + 1}</b>`,
).join(' ');
const clock = (id) =>
  `<span><input id="${id}" name="${id}" role="spinbutton" aria-valuemax="23">:<input name="${id}m" role="spinbutton" aria-valuemax="59"></span>`;
scenario('a time whose label points at its hour, and a calendar with a time', {
  page: `${form(`<label for="h">Start</label>${clock('h')}<p><label for="end">End</label><input id="end" name="end" readonly onclick="panel.hidden = false"></p>`)}
    <div id="panel" hidden style="position:absolute" oninput="show()"><p>March 2027</p><p>${DAYS}</p>${clock('late')}</div>
    <script>let day; const show = () => { end.value = \`\${day} March 2027 \${late.value}:\${late.nextElementSibling.value}\`; };
      document.body.onmousedown = ({ target }) => { if (target === document.body) panel.hidden = true; };</script>`,
  spec: sending(
    ['{ fill: Start, with: "6:45 PM" }', '{ fill: End, with: "2027-03-04 21:05" }'],
    'h=18 & hm=45 & end=4 March 2027 21:05',
  ),
});

scenario('a choice that a second click would take away, in an input that takes no clicks', {
  page: `${form(`<div style="width:200px;height:60px" onclick="cities.hidden = !cities.hidden">
    <input id="c" name="c" role="combobox" aria-label="City" readonly value="Oslo" style="pointer-events:none;border:0"></div>`)}
    <div id="cities" role="listbox" hidden><div role="option" aria-selected="true" onclick="c.value = ''; cities.hidden = true">Oslo</div></div>`,
  spec: sending(['{ select: City, with: Oslo }'], 'c=Oslo'),
});

const SEARCHABLE = (
  value,
) => `${form(`<input id="c" role="combobox" aria-label="City" aria-controls="cities" value="${value}" onclick="cities.hidden = false" oninput="cities.hidden = false">
  <input type="hidden" id="kept" name="c" value="${value}">`)}
  <div id="cities" role="listbox" hidden><div role="option" aria-selected="true" onclick="c.value = kept.value = kept.value ? '' : 'Oslo'; cities.hidden = true">Oslo</div></div>
  <script>c.onkeydown = ({ key }) => { if (key === 'Escape') cities.hidden = true; };</script>`;
scenario('a choice that a second click would take away, in a select that can be searched', {
  page: SEARCHABLE('Oslo'),
  spec: sending(['{ select: City, with: Oslo }'], 'c=Oslo'),
});
scenario('an option that is only typed and highlighted is still clicked', {
  page: SEARCHABLE(''),
  spec: sending(['{ fill: City, with: Oslo }', '{ select: City, with: Oslo }'], 'c=Oslo'),
});

scenario('a code that is drawn in boxes, and typed into one unseen input', {
  page: form(`<p>Code</p><div>${'<input aria-hidden="true" tabindex="-1" size="1">'.repeat(4)}
    <input name="code" autocomplete="one-time-code" aria-label="Your code" style="position:absolute;clip-path:inset(50%)"></div>`),
  spec: sending(['{ fill: Code, with: "4829" }'], 'code=4829'),
});
