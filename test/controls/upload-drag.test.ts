import { expect, test } from 'vitest';
import { project, taskrun } from '../support/index.js';
import { endsWith, scenarios } from '../support/scenarios.js';
import { form, only, sending } from './support.js';

const scenario = scenarios();
const files = {
  'a.txt': 'Alpha',
  'flows/b.txt': 'Beta',
  'flows/_send.yaml': 'vars: { file: b.txt }\nsteps: [{ upload: Receipt, with: "${vars.file}" }]',
};
const FIELD = '<label>Receipt <input type="file" name="r"></label>';

scenario('file fields: plain, hidden, and for several files', {
  files,
  page: form(`${FIELD}<input type="file" name="h" id="h" hidden multiple>`),
  spec: sending(
    ['use: flows/_send.yaml', '{ upload: "#h", with: [a.txt, flows\\b.txt] }'],
    'r=b.txt & h=a.txt & h=b.txt',
  ),
});

scenario('a button that opens a chooser, and a zone that only takes drops', {
  files,
  page: `<button id="b">Attach</button><div id="z" ondragover="return false">Drop files here</div><p id="out"></p>
    <script>const show = async ([file]) => out.append(await file.text(), ' ', file.type, ' ');
    b.onclick = () => { const input = document.createElement('input'); input.type = 'file'; input.onchange = () => { show(input.files); input.value = ''; }; input.click(); };
    z.ondrop = (e) => { e.preventDefault(); show(e.dataTransfer.files); }</script>`,
  spec: `steps: [{ upload: Attach, with: a.txt }, { upload: Drop files here, with: flows/b.txt }]\naccept: { see: Alpha text/plain Beta text/plain }`,
});

scenario(
  'two files for a field that takes one',
  { files, page: FIELD, spec: only('{ upload: Receipt, with: [a.txt, flows/b.txt] }') },
  endsWith('ACTION_FAILED', 'takes one file'),
);

for (const [way, step] of Object.entries({
  directly: '{ upload: Receipt, with: "${data.names[0]}" }',
  'through a loop': '{ forEach: "${data.names}", steps: [{ upload: Receipt, with: "./${item}" }] }',
  'through a sub-flow': '{ use: flows/_send.yaml, vars: { file: "../${data.names[0]}" } }',
})) {
  scenario(
    `a page cannot name the file ${way}`,
    {
      files,
      page: `<p>a.txt</p>${FIELD}`,
      spec: only('{ extract: { names: { from: { css: p }, all: true } } }', step),
    },
    endsWith('BAD_VALUE', 'read from a page'),
  );
}

test('a missing file is refused before anything runs', async () => {
  const run = await taskrun(['task.yaml'], {
    cwd: project({ 'task.yaml': `url: a.html\n${only('{ upload: Receipt, with: gone.pdf }')}` }),
  });
  expect(run.code).toBe(2);
  expect(run.stdout + run.stderr).toMatch(/There is no file at .*gone\.pdf/);
});

scenario('an HTML5 drag to a place far down the page', {
  page: `<div draggable="true" id="c" ondragstart="event.dataTransfer.setData('text', id)">Card</div><div style="height:3000px"></div>
    <div id="d" style="height:80px" ondragover="return false" ondrop="event.preventDefault(); this.append(window[event.dataTransfer.getData('text')])">Done</div>`,
  spec: 'steps: [{ drag: Card, to: "#d" }]\naccept: { element: "#d", contains: Card }',
});

scenario('a list and a slider that follow the pointer', {
  page: `<ul id="l" style="user-select:none;line-height:40px"><li>One</li><li>Two</li><li>Three</li></ul>
    <div style="width:400px"><input type="range" id="r" max="4" value="0" style="width:100%"><span style="float:right">Most</span></div>
    <script>let held; l.onpointerdown = (e) => { held = e.target; }; onpointerup = () => { held = null; };
    l.onpointermove = ({ target, clientY }) => { if (!held || target === held || target === l) return;
      const box = target.getBoundingClientRect(); target[clientY > box.top + box.height / 2 ? 'after' : 'before'](held); }</script>`,
  spec: `
    steps: [{ drag: One, to: Three }, { drag: "#r", to: Most }]
    accept: [{ element: "#l", matches: 'Two\\s+Three\\s+One' }, { element: "#r", equals: 4 }]`,
});

test("another spec's rows cannot name the file", async () => {
  const cwd = project({
    ...files,
    'page.html': `<p>a.txt</p>${FIELD}`,
    'list.yaml':
      'url: page.html\nextract: { found: { each: { css: p }, fields: { name: { as: text } } } }\naccept: { field: found }',
    'task.yaml': `url: page.html\nrows: { from: list.yaml, field: found }\nvars: { file: "\${row.name}" }\n${only('{ upload: Receipt, with: "${vars.file}" }')}`,
  });
  const run = await taskrun(['list.yaml', 'task.yaml'], { cwd });
  expect(
    run.results.find(({ spec }) => spec === 'task.yaml')?.error?.message,
    run.stdout + run.stderr,
  ).toMatch('read from a page');
});
