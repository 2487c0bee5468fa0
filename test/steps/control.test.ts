import { expect } from 'vitest';
import { endsWith, extracts, passed, scenarios } from '../support/scenarios.js';

const scenario = scenarios();

const COUNTER = `<button onclick="n.textContent++">Add</button><p>Count: <span id="n">0</span></p>`;
const statuses = (result) => result.steps.map(({ id, status }) => `${id} ${status}`);

scenario(
  'if and optional skip a step, without waiting out its timeout',
  {
    page: COUNTER,
    spec: `
      limits: { step: 60s }
      steps:
        - { click: Add, if: { see: Sold out } }
        - { click: No thanks, optional: true }
        - { click: Add, if: { notSee: Sold out } }
      accept: { element: "#n", equals: 1 }`,
  },
  (result) => {
    expect(statuses(result)).toEqual(['1 passed', '2 skipped', '3 skipped', '4 passed', 'accept passed']);
    expect(result.ms).toBeLessThan(50_000);
  },
);

scenario(
  'optional does not excuse a step that was done and went wrong',
  {
    page: COUNTER,
    spec: `
      steps:
        - { click: Add, optional: true, timeout: 1s, expect: { see: "Count: 5" } }
      accept: { see: Count }`,
  },
  endsWith('CHECK_FAILED'),
);

scenario(
  'a task whose only check was skipped does not pass',
  {
    page: COUNTER,
    spec: `
      steps:
        - { click: Add, if: { see: Sold out }, expect: { see: Count } }`,
  },
  endsWith('CHECK_ERROR', 'nothing shows that the job was done'),
);

scenario(
  'retries repeat a step, and are reported',
  {
    page: COUNTER,
    spec: `
      steps:
        - { click: Add, retries: 3, timeout: 1s, expect: { element: "#n", equals: 2 } }`,
  },
  (result) => {
    passed(result);
    expect(result.steps[1].retried).toHaveLength(1);
  },
);

scenario(
  'forEach collects what each round extracts, and nothing from the round before',
  {
    page: '<a href="/a">A</a><a href="/b">B</a>',
    routes: { '/a': '<h1>Alpha</h1><i>new</i>', '/b': '<h1>Beta</h1>' },
    spec: `
      steps:
        - extract: { links: { each: { css: a }, fields: { url: { attr: href } } } }
        - forEach: \${data.links}
          save: pages
          steps:
            - goto: \${item.url}
            - extract: { title: { css: h1 } }
            - { extract: { badge: { css: i } }, if: { see: new } }
      accept: { field: pages, count: 2 }`,
  },
  (result) => {
    expect(result.data.pages).toEqual([{ title: 'Alpha', badge: 'new' }, { title: 'Beta' }]);
    expect(result.steps.filter(({ id }) => id === '3.1').map(({ round }) => round)).toEqual([1, 2]);
  },
);

scenario(
  'forEach over nothing fails',
  {
    page: COUNTER,
    spec: `
      steps:
        - extract: { links: { from: { css: a }, all: true, optional: true } }
        - { forEach: "\${data.links}", steps: [{ click: Add }] }
      accept: { see: Count }`,
  },
  endsWith('BAD_VALUE', 'The list is empty'),
);

const repeating = (count, max) => ({
  page: COUNTER,
  spec: `
    steps:
      - { repeat: [{ click: Add }], until: { element: "#n", equals: ${count} }, max: ${max} }
    extract: { n: "#n" }
    accept: { field: n }`,
});
scenario('repeat stops as soon as until holds', repeating(3, 3), extracts({ n: '3' }));
scenario('repeat does nothing when until already holds', repeating(0, 3), extracts({ n: '0' }));
scenario('repeat fails at max', repeating(9, 2), endsWith('REPEAT_LIMIT', 'after 2 rounds'));

scenario(
  'use passes vars, and a failure points into the sub-flow',
  {
    page: '<input aria-label="Name">',
    files: {
      '_type.yaml':
        'vars: { ending: "!" }\nsteps:\n  - fill: ${vars.field}\n    with: ${vars.text}${vars.ending}\n    timeout: 1s\n',
    },
    spec: `
      vars: { raw: "$\${today}" }
      steps:
        - { use: _type.yaml, vars: { field: Name, text: "\${vars.raw}" } }
        - extract: { typed: Name }
        - { use: _type.yaml, vars: { field: Age, text: x } }
      accept: { field: typed }`,
  },
  (result) => {
    expect(result.data).toEqual({ typed: '${today}!' });
    expect(result.error.at).toMatch(/_type\.yaml:3:5$/);
    expect(statuses(result).slice(-2)).toEqual(['4 failed', '4.1 failed']);
  },
);

scenario(
  "the task's limit ends it, whatever a step's retries say",
  {
    page: COUNTER,
    spec: `
      limits: { task: 5s }
      steps:
        - { wait: { see: Never }, timeout: 1m, retries: 5, optional: true }
      accept: { see: Count }`,
  },
  endsWith('TIMEOUT', 'limits.task'),
);
