import { endsWith, scenarios } from '../support/scenarios.js';
import { form, libraries, only, sending } from './support.js';

const scenario = scenarios();
const routes = libraries;
const load = (...files) =>
  files
    .map((file) =>
      file.endsWith('.css')
        ? `<link rel="stylesheet" href="/lib/${file}">`
        : `<script src="/lib/${file}"></script>`,
    )
    .join('');
const options = (tag) =>
  ['Guinea-Bissau', 'Guinea', 'Norway', 'Peru']
    .map((name, index) => `<${tag} value="c${index}">${name}</${tag}>`)
    .join('');

const SHOELACE = ['input', 'textarea', 'checkbox', 'switch', 'select', 'option', 'radio', 'radio-group']
  .map(
    (name) =>
      `<script type="module" src="/lib/@shoelace-style/shoelace/cdn/components/${name}/${name}.js"></script>`,
  )
  .join('');

scenario('Shoelace', {
  routes,
  page:
    load('@shoelace-style/shoelace/cdn/themes/light.css') +
    SHOELACE +
    form(`
    <sl-input name="n" label="Name"></sl-input><sl-select name="c" label="Country">${options('sl-option')}</sl-select>
    <sl-select name="v" label="Visited" multiple value="c0">${options('sl-option')}</sl-select>
    <sl-checkbox name="a">Agree</sl-checkbox><sl-switch name="s" checked>Alerts</sl-switch>
    <sl-radio-group name="r" label="Size"><sl-radio value="s">Small</sl-radio><sl-radio value="l">Large</sl-radio></sl-radio-group>`),
  spec: sending(
    [
      '{ fill: Name, with: Ann }',
      '{ select: Country, with: Guinea }',
      '{ select: Visited, with: [Norway, Peru] }',
      'check: Agree',
      'uncheck: Alerts',
      'check: Large',
    ],
    'a=on & c=c1 & n=Ann & r=l & v=c2 & v=c3',
  ),
});

const SELECT2 = `${load('jquery/dist/jquery.min.js', 'select2/dist/js/select2.min.js', 'select2/dist/css/select2.min.css')}${form(`
  <p><label for="c">Country</label><select id="c" name="c">${options('option')}</select></p>
  <p><label>Visited <select name="v" multiple>${options('option').replace('"c0"', '"c0" selected')}</select></label></p>
  <p><label for="u">Owner</label><select id="u" name="u"></select></p>`)}
  <script>$('select:not(#u)').select2({ width: 300 }); $('#u').select2({ width: 300, minimumInputLength: 2, ajax: { url: '/users', dataType: 'json', delay: 200 } })</script>`;

scenario('select2', {
  routes: {
    ...routes,
    '/users': JSON.stringify({
      results: [
        { id: 7, text: 'Anna Berg' },
        { id: 8, text: 'Ann Berg' },
      ],
    }),
  },
  page: SELECT2,
  spec: sending(
    [
      '{ select: Country, with: Guinea }',
      '{ select: Visited, with: [Norway, c3] }',
      '{ fill: Owner, with: Ann Berg }',
    ],
    'c=c1 & v=c2 & v=c3 & u=8',
  ),
});

const FLATPICKR = `${load('flatpickr/dist/flatpickr.min.js', 'flatpickr/dist/flatpickr.min.css')}${form(`
  <p><label>Start <input id="a" name="a"></label></p><p><label for="b">Born</label><input id="b" name="b"></p>
  <p><label>End <input id="c" name="c"></label></p>`)}
  <script>flatpickr(a, { dateFormat: 'd/m/Y', defaultDate: '10/01/2027', disable: ['09/01/2027'] }); flatpickr(b, { altInput: true });
  flatpickr(c, { allowInput: true, dateFormat: 'm/d/Y', showMonths: 2, defaultDate: '01/10/2027' })</script>`;

scenario('flatpickr', {
  routes,
  page: FLATPICKR,
  spec: sending(
    [
      '{ fill: Start, with: 2027-03-04 }',
      '{ fill: Born, with: 31 May 1984 }',
      '{ fill: End, with: 2027-04-01 }',
    ],
    'a=04/03/2027 & b=1984-05-31 & c=04/01/2027',
  ),
});
scenario(
  'a day that the calendar refuses',
  { routes, page: FLATPICKR, spec: only('{ fill: Start, with: 2027-01-09 }') },
  endsWith('ACTION_FAILED', 'does not offer'),
);
scenario(
  'a date that reads two ways',
  { routes, page: FLATPICKR, spec: only('{ fill: Start, with: 03/04/2027 }') },
  endsWith('BAD_VALUE', '2027-03-04 or 2027-04-03'),
);

scenario('Quill', {
  routes,
  page: `${load('quill/dist/quill.js', 'quill/dist/quill.snow.css')}${form('<label>Notes</label><div id="a"><p>Old</p></div><div id="b"></div><input type="hidden" name="t" id="t">')}
    <script>const all = [new Quill(a, { theme: 'snow' }), new Quill(b, { theme: 'snow', placeholder: 'Reply…' })];
    for (const each of all) each.on('text-change', () => { t.value = JSON.stringify(all.map((q) => q.getText().trim())); })</script>`,
  spec: sending(
    ['{ fill: Notes, with: "One\\nTwo <b>" }', '{ fill: Reply, with: x }', '{ fill: "#b", with: Thanks }'],
    't=["One\\nTwo <b>","Thanks"]',
  ),
});
