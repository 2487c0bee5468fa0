import { after, endsWith, extracts, scenarios } from '../support/scenarios.js';

const scenario = scenarios();

const FORM = `<label>Name <input id="n"></label><select aria-label="Size"><option>S</option><option>L</option></select>
  <label><input type="checkbox"> Gift</label><button onclick="out.textContent = 'Saved ' + n.value">Save</button><p id="out"></p>`;
const USING = `
  steps: [{ fill: Name, with: Ann }, { select: Size, with: L }, { check: Gift }, { click: Save }]
  extract: { out: "#out" }
  accept: [{ see: Saved Ann }, { element: "#out", equals: Saved Ann }]`;
const routes = { '/form': FORM, '/slow': after(1200, FORM), '/middle': '<iframe src="/form"></iframe>' };
const add = (html) => `document.body.insertAdjacentHTML('beforeend', '${html}')`;

for (const [kind, page] of Object.entries({
  'nested in another origin': `<iframe id="f" height="300"></iframe><script>f.src = 'http://localhost:' + location.port + '/middle'</script>`,
  'that comes late and loads slowly': `<p>Wait</p><script>setTimeout(() => ${add('<iframe src="/slow"></iframe>')}, 500)</script>`,
  'from srcdoc, in a sandbox': `<iframe sandbox="allow-scripts" srcdoc="${FORM.replaceAll('"', '&quot;')}"></iframe>`,
  'that a script wrote': `<iframe id="f"></iframe><script>f.contentDocument.write(${JSON.stringify(FORM)}); f.contentDocument.close()</script>`,
  'in a shadow root': `<div id="h"></div><script>h.attachShadow({ mode: 'open' }).innerHTML = '<iframe src="/form"></iframe>'</script>`,
  'that loads only when scrolled to':
    '<p style="height:9000px">Top</p><iframe loading="lazy" src="/form"></iframe>',
  'beside a hidden twin and one that never loads':
    '<iframe hidden src="/form"></iframe><iframe src="/form"></iframe><script>onload = () => ' +
    add('<iframe src="/never"></iframe>') +
    '</script>',
})) {
  scenario(
    `a frame ${kind}`,
    { page, routes: { ...routes, '/never': () => undefined }, spec: `${USING}\n  ignoreRequests: /never` },
    extracts({ out: 'Saved Ann' }),
  );
}

scenario(
  'a frame that is replaced',
  {
    page: `<div id="w"><iframe srcdoc="<button onclick='parent.swap()'>Edit</button>"></iframe></div><script>function swap() { w.innerHTML = '<iframe src="/form"></iframe>'; }</script>`,
    routes,
    spec: USING.replace('[{ fill', '[{ click: Edit }, { fill'),
  },
  extracts({ out: 'Saved Ann' }),
);

scenario(
  'absence waits for a frame that is still loading',
  {
    page: '<p>Order</p><iframe src="/declined"></iframe>',
    routes: { '/declined': after(4000, '<p>Card declined</p>') },
    spec: 'limits: { step: 6s }\naccept: { notSee: Card declined }',
  },
  endsWith('CHECK_FAILED'),
);

const TWINS =
  '<section id="a"><iframe src="/form"></iframe></section><iframe id="b" title="Billing" src="/middle" height="300"></iframe>';

scenario(
  'look-alikes in two frames are a tie',
  { page: TWINS, routes, spec: USING },
  endsWith('TARGET_AMBIGUOUS'),
);
scenario(
  '"within" tells frames apart',
  {
    page: TWINS,
    routes,
    spec: `
    steps:
      - { fill: { label: Name, within: "#a" }, with: Ann }
      - { fill: { label: Name, within: Billing }, with: Bob }
    extract: { names: { from: "#n", all: true } }
    accept: { field: names }`,
  },
  extracts({ names: ['Ann', 'Bob'] }),
);

scenario(
  'matches come in the order of the page, whichever frame holds them',
  {
    page: `<p class="x">1</p><div id="w"></div><iframe srcdoc="<p class=x>3</p>"></iframe><p class="x">4</p>
    <script>w.innerHTML = '<iframe srcdoc="<p class=x>2</p>"></iframe>'</script>`,
    spec: 'extract: { all: { from: .x, all: true }, last: { from: { css: .x, nth: -1 } } }\naccept: { field: all }',
  },
  extracts({ all: ['1', '2', '3', '4'], last: '4' }),
);

scenario(
  'nested shadow roots and slots',
  {
    page: `<x-list id="l"><template shadowrootmode="open"><x-row class="row"><template shadowrootmode="open"><b>Tea</b> <i><slot></slot></i>
    <button onclick="textContent = 'Added'">Add</button></template>4</x-row></template><p>Unslotted</p></x-list>`,
    spec: `
    steps: [{ click: { role: button, name: Add, within: { css: .row, has: Tea } } }]
    extract: { rows: { each: "#l .row", fields: { name: { css: b }, price: { css: i } } } }
    accept: [{ see: Tea 4 Added }, { notSee: Unslotted }]`,
  },
  extracts({ rows: [{ name: 'Tea', price: '4' }] }),
);
