// What is typed into an editor is drawn as text, but may never have been saved.
import { endsWith, scenarios } from '../support/scenarios.js';
import { pairs } from './pairs.js';

const [pair, scenario] = [pairs({ patience: '3s' }), scenarios()];
const TYPE = 'steps: [{ fill: "#editor", with: Call the bank }, { click: Save }]';
const RICH = '<div id="editor" contenteditable><p>Old note</p></div>';
const hiddenField = (attributes = '') =>
  `<div id="editor" style="position: relative"><textarea id="t" ${attributes} style="position: absolute; width: 1px; opacity: 0"></textarea><pre id="p">old</pre></div>
  <script>t.oninput = () => { p.textContent = t.value; t.value = '' };
  t.oncopy = (event) => event.clipboardData.setData('text/plain', p.textContent)</script>`;
const saving = (editor: string, script: string) => ({
  page: `<h1 contenteditable>Notes</h1>${editor}<button onclick="${script}">Save</button><p id="out">`,
});

const EDITORS = {
  'rich text': RICH,
  'a code editor with a hidden field': hiddenField(),
  'a clear field over a coloured copy': `<div style="position: relative"><pre id="p">old</pre>
    <textarea id="editor" oninput="p.textContent = value" style="position: absolute; inset: 0; color: transparent; background: none"></textarea></div>`,
};
for (const [name, editor] of Object.entries(EDITORS)) {
  pair(name, {
    spec: `${TYPE}\naccept: [{ see: Notes }, { see: Call the bank }]`,
    done: saving(editor, "out.textContent = 'Call the bank'"),
    looksDone: saving(editor, ''),
    code: 'CHECK_FAILED',
    message: 'Call the bank',
  });
}

pair('an editor that is built anew', {
  spec: `${TYPE}\naccept: { see: Call the bank }`,
  done: saving(RICH, 'editor.contentEditable = false'),
  looksDone: saving(RICH, 'editor.replaceWith(editor.cloneNode(true))'),
  code: 'CHECK_FAILED',
});

scenario('the text that an editor is loaded with is seen', { page: RICH, spec: 'accept: { see: Old note }' });
scenario('what a terminal draws is seen', {
  ...saving(hiddenField('aria-multiline="false"'), "p.append(' Done')"),
  spec: `${TYPE}\naccept: { see: Done }`,
});
scenario(
  'text in an editor is not gone',
  { ...saving(RICH, ''), spec: `${TYPE}\naccept: { notSee: Call the bank }\nlimits: { step: 3s }` },
  endsWith('CHECK_FAILED'),
);
