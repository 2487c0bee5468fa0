import { expect } from 'vitest';
import { extracts, passed, scenarios } from '../support/scenarios.js';

const scenario = scenarios();

const after = (script: string, clicks = 1) => ({
  page: `<button id="go">Go</button><p id="out">log</p><script>
    const log = (text) => (out.textContent += ' ' + text);
    go.onclick = async () => { ${script} };
  </script>`,
  spec: `steps: [${Array(clicks).fill('{ click: Go }')}]\nextract: { log: "#out" }\naccept: { field: log }`,
});

scenario(
  'timers keep their order',
  after(`setTimeout(() => log('c'), 500); setTimeout(() => { log('a'); setTimeout(() => log('d'), 450) }, 100);
    const id = setInterval(() => { log('b'); clearInterval(id) }, 300)`),
  extracts({ log: 'log a b c d' }),
);
scenario(
  'what a short timer sets off does not overtake a longer timer',
  after(`setTimeout(() => log('a'), 700); setTimeout(() => setTimeout(() => log('b'), 300), 500)`),
  extracts({ log: 'log a b' }),
);
scenario(
  'an animation that is finished early still ends with its event',
  after(`out.animate({ translate: ['0', '50px'] }, 900).onfinish = () => log('ended')`),
  extracts({ log: 'log ended' }),
);
scenario(
  "an animation that is dated to a frame before the click is still the click's",
  after(`const slide = out.animate({ translate: ['0', '50px'] }, 900);
    slide.startTime = document.timeline.currentTime - 80; slide.onfinish = () => log('ended')`),
  extracts({ log: 'log ended' }),
);
scenario(
  "the page's clock does not drift from step to step",
  after(
    `out.textContent = Date.now() - performance.timeOrigin - document.timeline.currentTime < 1500;
    setTimeout(() => {}, 600)`,
    8,
  ),
  extracts({ log: 'true' }),
);
scenario(
  "a request's time limit is not run early",
  {
    ...after(`const limit = setTimeout(() => log(performance.timeOrigin + document.timeline.currentTime - began < 400 ? 'early' : 'due'), 600);
      const began = performance.timeOrigin + document.timeline.currentTime; await fetch('/slow')`),
    routes: { '/slow': (_request, response) => void setTimeout(() => response.end(), 900) },
  },
  extracts({ log: 'log due' }),
);

const times: number[] = [];
const noteTime = () => String(times.push(Date.now()));
scenario(
  'a timer that gives the site time after a write takes its time',
  {
    ...after(`await fetch('/job', { method: 'POST' }); setTimeout(() => fetch('/job'), 500)`),
    routes: { '/job': noteTime },
  },
  (result) => {
    passed(result);
    expect(times[1] - times[0]).toBeGreaterThan(480);
  },
);
scenario(
  'the next click gets the rows of a debounced search, not the old ones',
  {
    page: `<input aria-label="Find"><div id="rows"><button onclick="out.textContent = 'old'">Open</button></div><p id="out"></p><script>
      let last, timer;
      const check = () => Date.now() - last < 400 ? (timer = setTimeout(check, 400 - (Date.now() - last)))
        : (rows.innerHTML = '<button onclick="out.textContent = \\'new\\'">Open</button>');
      document.querySelector('input').oninput = () => { last = Date.now(); timer ??= setTimeout(check, 400) };
    </script>`,
    spec: 'steps: [{ fill: Find, with: tea }, { click: Open }]\nextract: { row: "#out" }\naccept: { field: row }',
  },
  extracts({ row: 'new' }),
);

scenario(
  'a time limit on work that cannot be seen is not run early',
  after(`const limit = setTimeout(() => log('gave up'), 600), until = performance.now() + 200;
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => performance.now() < until ? port2.postMessage(0) : (clearTimeout(limit), log('done'));
    port2.postMessage(0)`),
  extracts({ log: 'log done' }),
);

scenario(
  'a delayed write is sent though its page does the work in many short tasks',
  {
    page: `<button onclick="setTimeout(work, 30000)">Save</button><script>
      const { port1, port2 } = new MessageChannel();
      let slices = 0;
      const work = () => port2.postMessage(0);
      port1.onmessage = () => {
        for (const until = performance.now() + 5; performance.now() < until; );
        if (++slices < 80) work();
        else fetch('/note', { method: 'PUT' });
      };</script>`,
    routes: { '/note': '' },
    spec: 'steps: [{ click: Save }]\naccept: { see: Save }',
  },
  (result, site) => {
    passed(result);
    expect(site.requests.at(-1).method).toBe('PUT');
  },
);

/** The first click starts a loop, which a timer stops after 0.9 s. The second logs whether the loop was still going. */
const whileLooping = (turn: string, stop = 'clearInterval(id)') => ({
  ...after(
    `if (window.began) return log(performance.now() - began < 900 ? 'during' : 'after');
    window.began = performance.now();
    const id = setInterval(() => { ${turn} }, 50);
    setTimeout(() => ${stop}, 900)`,
    2,
  ),
  routes: { '/state': '' },
});
scenario(
  'the next action waits for the end of a loop that changes the page',
  whileLooping('go.textContent = "Go"'),
  extracts({ log: 'log after' }),
);
scenario(
  'the next action waits for the end of a loop that asks the site',
  whileLooping(`fetch('/state')`),
  extracts({ log: 'log after' }),
);
scenario(
  'the next action waits for a timer that does more than stop a loop',
  whileLooping('', '{ clearInterval(id); go.title = "ready" }'),
  extracts({ log: 'log after' }),
);
scenario(
  'a read waits for the end of a loop that has changed nothing so far',
  after(`let turns = 0;
    const id = setInterval(() => ++turns === 2 && log('found'), 320);
    setTimeout(() => clearInterval(id), 900)`),
  extracts({ log: 'log found' }),
);

for (const ms of [800, 4500])
  scenario(
    `a delayed write is sent though ${ms} ms of short tasks lead up to it, after a field was left`,
    {
      page: `<input aria-label="Note"><button onclick="end = performance.now() + ${ms}; work()">Save</button><script>
        const { port1, port2 } = new MessageChannel();
        const work = () => port2.postMessage(0);
        port1.onmessage = () => {
          for (const until = performance.now() + 5; performance.now() < until; );
          if (performance.now() < end) work();
          else setTimeout(() => fetch('/note', { method: 'PUT' }), 30000);
        };</script>`,
      routes: { '/note': '', '/list': 'Notes' },
      spec: `
        limits: { step: 15s }
        steps: [{ fill: Note, with: Tea }, { click: Save }, { goto: /list }]
        accept: { see: Notes }`,
    },
    (result, site) => {
      passed(result);
      expect(site.requests.filter(({ method }) => method === 'PUT')).toHaveLength(1);
    },
  );

const posting = (start: string) => ({
  page: `<button>Save</button><script>
    const { port1, port2 } = new MessageChannel();
    const work = () => port2.postMessage(0);
    port1.onmessage = () => { for (const until = performance.now() + 1; performance.now() < until; ); work() };
    ${start}</script>`,
  spec: 'limits: { step: 8s }\nsteps: [{ click: Save }]\naccept: { see: Save }',
});

scenario(
  'short tasks that an input set off, and that do not end, may still lead to a write',
  posting(`document.querySelector('button').onclick = work`),
  ({ error }) => expect(error?.code).toBe('NOT_SETTLED'),
);
scenario('short tasks that have gone on since before any input hold nothing up', posting('work()'));
