import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { project, serve, taskrun } from '../support/index.js';
import { startStandInModel, yes } from '../support/stand-in-model.js';

const SENTENCE = 'Green tea is heated soon after picking, which keeps its leaves from darkening';

/** An answer with as many sentences and sources as `n` says. */
function answerPage(n: number) {
  const numbers = Array.from({ length: n }, (_, index) => index + 1);
  return `<h1>Order LN-10${n}</h1><p id=count>${n}</p>
    <p class=answer>${numbers.map((number) => `${SENTENCE} [${number}].`).join(' ')}</p>
    <ul>${numbers.map((number) => `<li><a href="https://tea.example/${number}">Note ${number}</a>`).join('')}</ul>`;
}

const READ = `
extract:
  answer: .answer
  sources: { each: { css: li }, fields: { title: { css: a }, url: { from: { css: a }, attr: href } } }
`;
const WEAK = 'accept:\n  - { field: answer, minLength: 10 }\n  - { field: sources, minCount: 1 }\n';
const TITLE = 'url: /?n=4\nextract: { title: { css: h1 } }\n';

const SPECS = {
  'weak.yaml': `url: /?n=4${READ}${WEAK}`,
  'rows.yaml': `url: /?n=\${row.n}\nrows: [{ n: 3 }, { n: 12 }, { n: 7 }]${READ}${WEAK}`,
  'uneven.yaml': `url: /?n=\${row.n}\nrows: [{ n: 3 }, { n: 12 }]
extract: { notes: { from: { css: li }, all: true } }
accept: [{ field: notes, minCount: 3, unique: true }, { field: "notes[*]" }]`,
  'bare.yaml': 'url: /?n=4\naccept: { see: Order }\n',
  'on-page.yaml': `${TITLE}accept: { see: "\${data.title}" }\n`,
  'judged.yaml': `${TITLE}accept: { verify: The page shows an order }\n`,
  'fail-if.yaml': `${TITLE}failIf: { field: title, contains: wrong }\naccept: { url: / }\n`,
  'fresh.yaml': `url: /echo?say=\${task.id}+\${today}+\${vars.word}\nvars: { word: tea }\nextract: { said: { css: p } }
accept: { field: said, equals: "\${task.id} \${today} \${vars.word}" }\n`,
  'loop.yaml': `url: /?n=4
steps:
  - extract: { names: { from: { css: li }, all: true } }
  - forEach: \${data.names}
    save: notes
    steps:
      - goto: /echo?say=\${item}
      - extract: { said: { css: p } }
        expect: { field: said, equals: "\${item}" }
accept:
  - { field: notes, count: 4, unique: said }
`,
  'failing.yaml': `${TITLE}accept: { field: title, equals: Nothing }\n`,
};

let cwd: string;
const audit = (...args: string[]) => taskrun(['audit', ...args], { cwd });
const survivorsIn = (stdout: string) =>
  [...stdout.matchAll(/SURVIVED +(.*?)(?: \(in .*)?$/gm)].map(([, name]) => name);

/** Appends what the audit suggests to the spec, whose last key is `accept`. */
function paste(file: string, stdout: string) {
  appendFileSync(join(cwd, file), `${stdout.match(/^ {2}- .*$/gm)?.join('\n')}\n`);
}

beforeAll(async () => {
  const query = (request, name) => new URL(request.url, 'http://site').searchParams.get(name);
  const site = await serve({
    '/': (request) => answerPage(Number(query(request, 'n'))),
    '/echo': (request) => `<p>${query(request, 'say')}</p>`,
  });
  const model = await startStandInModel(yes('Order LN-104'));
  afterFile(model.close);
  cwd = project({ ...SPECS, 'taskrun.config.yaml': `baseUrl: ${site.url}\n` });
  const { results, stdout } = await taskrun(['.', '--screenshots', 'off', '--var', 'word=oolong'], {
    cwd,
    env: model.env,
  });
  expect(
    results.filter(({ status }) => status !== 'passed').map(({ spec }) => spec),
    stdout,
  ).toEqual(['failing.yaml']);
});

test('a weak spec is caught, and is sound once the suggestions are pasted', async () => {
  const { code, stdout } = await audit('weak.yaml');
  expect(code, stdout).toBe(1);
  expect(survivorsIn(stdout)).toEqual([
    'answer: swapped for an error message',
    'answer: cut off halfway',
    'answer: its citations removed',
    'sources: halved',
    'sources: every item duplicated',
    'sources: an item duplicated in place of another',
    'sources[*].title: dropped from every item',
    'sources[*].title: dropped from one item',
    'sources[*].url: dropped from every item',
    'sources[*].url: dropped from one item',
  ]);
  paste('weak.yaml', stdout);
  const again = await audit('weak.yaml');
  expect(again.code, again.stdout).toBe(0);
});

test('suggestions hold on every row, in a real run too', async () => {
  const { code, stdout } = await audit('rows.yaml');
  expect(code, stdout).toBe(1);
  paste('rows.yaml', stdout);
  const run = await taskrun(['rows.yaml', '--screenshots', 'off'], { cwd });
  expect(run.code, run.stdout).toBe(0);
  const again = await audit('rows.yaml');
  expect(again.code, again.stdout).toBe(0);
});

test('what no criterion can tell from the result of another row is partly caught', async () => {
  const { code, stdout } = await audit('uneven.yaml');
  expect(code, stdout).toBe(0);
  expect(stdout).toMatch(/PARTLY +notes: halved \(in 1 of 2 tasks\)/);
});

test("what a step, a loop's check or failIf would refuse is no survivor", async () => {
  const { code, stdout } = await audit('loop.yaml', 'fail-if.yaml', '--verbose');
  expect(code, stdout).toBe(0);
  for (const name of [
    'names: halved',
    'names: emptied',
    'title: emptied',
    'title: swapped for an error message',
  ])
    expect(stdout).toContain(`caught    ${name}`);
});

test.each(['on-page.yaml', 'judged.yaml'])('what only a run of %s could tell is undecided', async (file) => {
  const { code, stdout } = await audit(file);
  expect(code, stdout).toBe(3);
  expect(stdout).toMatch(/UNDECIDED title: swapped for an error message\n.*\.yaml:3:/);
  expect(stdout).toContain(String.raw`matches: ^Order LN-\d+$`);
});

test.each([
  ['bare.yaml', /NOT AUDITED\. Its run extracted nothing.*see, which reads the page/s],
  ['failing.yaml', /NOT AUDITED\. It has no passed run yet/],
  ['fresh.yaml', /NOT AUDITED\. The criterion at fresh.yaml:4:\d+ does not hold.*--var/],
])('%s is not called sound', async (file, message) => {
  const { code, stdout } = await audit(file);
  expect(code, stdout).toBe(3);
  expect(stdout).toMatch(message);
  expect(stdout).toContain('Nothing could be audited.');
});

test("checks get the task's own id and date", async () => {
  const { code, stdout } = await audit('fresh.yaml', '--var', 'word=oolong');
  expect(code, stdout).toBe(0);
});

test('with no run it says so', async () => {
  const { code, stderr } = await taskrun(['audit']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('There is no run to audit')]);
});
