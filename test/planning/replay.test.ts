import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startDemoSite } from '../../dist/demo/index.js';
import { afterFile } from '../support/cleanup.js';
import { project, serve, taskrun } from '../support/index.js';
import { yes } from '../support/stand-in-model.js';
import { planner, plans, task } from './support.js';

const posts = (site) => site.requests.filter(({ method }) => method === 'POST').map(({ body }) => body);

test('a flight search is planned once, then replayed with no model and for other values', async () => {
  const site = await startDemoSite(0);
  afterFile(site.close);
  const flights = task(`
    url: ${site.url}/flights
    vars: { from: Shanghai, to: Chengdu }
    goal: Search for direct flights from \${vars.from} to \${vars.to} on \${today+7d}
    extract: { from: "#from", flights: { from: .flight .stops, all: true, max: 4 } }
    accept:
      - { see: "flights on \${today+7d}" }
      - { field: from, contains: "\${vars.from}" }
      - { field: "flights[*]", equals: Direct }`);
  const day = new Date(Date.now() + 7 * 86_400_000).toLocaleDateString('sv-SE');
  const model = await planner([
    plans([
      ['select', 'From', 'Shanghai 上海'],
      ['fill', 'To', 'Chengdu 成都'],
      ['fill', 'Date', day],
      ['click', 'Direct only'],
      ['click', 'Search flights', '', { expect: 'flights on' }],
    ]),
  ]);
  const first = await flights.run(model.env);
  expect(first.code, first.said).toBe(0);
  expect(first.result.model.calls).toBe(2);
  const lock = flights.lock();
  expect(Object.values(JSON.parse(lock).plans)[0].plans[0].steps).toMatchObject([
    { do: 'select', with: '${vars.from}' },
    { do: 'select', with: '${vars.to}' },
    { do: 'fill', with: '${today+7d}' },
    { do: 'check' },
    { do: 'click', see: 'flights on' },
  ]);

  const again = await flights.run({}, '--var', 'from=Beijing');
  expect(again.code, again.said).toBe(0);
  expect(again.result.data.from).toBe('Beijing 北京');
  expect(again.result.steps.filter(({ depth }) => depth === 1).map(({ via }) => via)).toEqual(
    Array(5).fill('lock'),
  );
  expect((await flights.run(model.env)).result.model.calls).toBe(0);
  expect(flights.lock()).toBe(lock);
});

const form = (button: string) =>
  `<form method="post" action="/sent"><label>Name <input name="name"></label>${button}</form>`;

test('after a redesign only the changed step is planned again, and --frozen refuses to', async () => {
  let page = form('<button>Send</button>');
  const site = await serve({
    '/': () => page,
    '/sent': '<p>Thanks</p><a href="/end">Finish</a>',
    '/end': 'All done',
  });
  const signUp = task(
    `{ url: "${site.url}", goal: Sign up as Ann, accept: { see: All done }, limits: { step: 2s } }`,
  );
  const model = await planner([
    plans(
      [
        ['fill', 'Name', 'Ann'],
        ['click', 'Send'],
      ],
      false,
    ),
    plans([['click', 'Finish']]),
  ]);
  expect((await signUp.run(model.env)).code).toBe(0);

  page = form('<details><summary>Options</summary><input type="submit" value="Join us"></details>');
  const frozen = await signUp.run(model.env, '--frozen');
  expect([frozen.code, frozen.result.model.calls]).toEqual([1, 0]);

  const mender = await planner([plans([['click', 'Options']], false), plans([['click', 'Join us']])]);
  const mended = await signUp.run(mender.env);
  expect(mended.code, mended.said).toBe(0);
  expect(mended.result.healed).toBe(true);
  expect(
    mended.result.steps.filter(({ depth }) => depth === 1).map(({ via, status }) => `${via} ${status}`),
  ).toEqual(['lock passed', 'lock failed', 'healed passed', 'healed passed', 'lock passed']);
  expect((await signUp.run()).code).toBe(0);
  expect(posts(site)).toEqual(Array(3).fill('name=Ann'));
});

test('a choice made by comparing is never locked, and the steps around it are', async () => {
  let prices = [90, 70];
  const row = (price, index) => `<li>Seat ${'AB'[index]}, $${price} <a href="/book?${price}">Book</a></li>`;
  const site = await serve({
    '/': '<a href="/list">Seats</a>',
    '/list': () => prices.map(row).join(''),
    '/book': 'Booked',
  });
  const booking = task(`{ url: "${site.url}", goal: Book the cheapest seat, accept: { see: Booked } }`);
  const model = await planner([plans([['click', 'Seats']], false), plans([['click', /\$70/]])]);
  expect((await booking.run(model.env)).code).toBe(0);
  expect(booking.lock()).not.toContain('Seat B');

  prices = [70, 90];
  const alone = await booking.run();
  expect([alone.code, alone.result.error.code]).toEqual([3, 'MODEL_MISSING']);
  expect((await booking.run(model.env)).code).toBe(0);
  expect(site.requests.filter(({ path }) => path === '/book').map(({ url }) => url)).toEqual([
    '/book?70',
    '/book?70',
  ]);
  expect(model.prompts('plan')).toHaveLength(3);
});

test('one task plans while the others wait, and the plan serves every row', async () => {
  const people = ['Ann Lee', 'Bob Ray', 'Cy Moss'];
  const rows = people.map((name) => `<tr><td>${name}<td><a href="/open?${name}">Open</a>`);
  const site = await serve({
    '/': `<table>${rows.join('')}</table>`,
    '/open': ({ url }) => `File of ${decodeURI(url.slice(6))}`,
  });
  const files = task(
    `url: ${site.url}\nrows: names.txt\nsteps:\n  - Open the file of \${row.line}\naccept: { see: "File of \${row.line}" }`,
    { 'names.txt': people.join('\n') },
  );
  const pick = (response, request) =>
    plans([['click', new RegExp(/Task: Open the file of (.*)/.exec(request.prompt)[1])]])(response, request);
  const model = await planner([pick], yes('File of'));
  const { code, said } = await files.run(model.env, '--workers', '3');
  expect(code, said).toBe(0);
  expect(model.prompts('plan')).toHaveLength(1);
  for (const name of people) expect(files.lock()).not.toContain(name);
});

test('a value that shapes the plan without showing in it keeps the plan to itself', async () => {
  const site = await serve({
    '/': form('<label><input type="checkbox" name="gift"> Wrap it</label><button>Send</button>'),
    '/sent': 'Sent',
  });
  const order = task(
    `url: ${site.url}\nvars: { gift: "yes" }\ngoal: "Send the order. Is it a present: \${vars.gift}"\naccept: { see: Sent }`,
  );
  const model = await planner([
    plans([
      ['check', 'Wrap it'],
      ['click', 'Send'],
    ]),
  ]);
  expect((await order.run(model.env)).code).toBe(0);
  expect((await order.run()).code).toBe(0);
  expect((await order.run({}, '--var', 'gift=no')).result.error.code).toBe('MODEL_MISSING');
  expect(posts(site)).toHaveLength(2);
});

test('so does a value from which an option follows', async () => {
  const site = await serve({
    '/': form(
      '<input name="city" aria-label="City"><select name="country" aria-label="Country"><option>Chile<option>Norway</select><button>Send</button>',
    ),
    '/sent': 'Sent',
  });
  const order = task(
    `url: ${site.url}\nvars: { city: Oslo }\ngoal: "Send the parcel to \${vars.city}"\naccept: { see: Sent }`,
  );
  const steps = [
    ['fill', 'City', 'Oslo'],
    ['select', 'Country', 'Norway'],
    ['click', 'Send'],
  ];
  expect((await order.run((await planner([plans(steps)])).env)).code).toBe(0);
  expect((await order.run({}, '--var', 'city=Santiago')).result.error.code).toBe('MODEL_MISSING');
  expect(posts(site)).toEqual(['name=&city=Oslo&country=Norway']);
});

test('a password that the goal spells out is replayed, and is not in the lock', async () => {
  const site = await serve({
    '/': form('<input type="password" name="pw" aria-label="Password"><button>Enter</button>'),
    '/sent': 'Welcome',
  });
  const login = task(
    `{ url: "${site.url}", goal: Log in as Ann with the password x9-Tiger7, accept: { see: Welcome } }`,
  );
  const model = await planner([
    plans([
      ['fill', 'Name', 'Ann'],
      ['fill', 'Password', 'x9-Tiger7'],
      ['click', 'Enter'],
    ]),
  ]);
  expect((await login.run(model.env)).code).toBe(0);
  expect(login.lock()).not.toContain('Tiger');
  expect((await login.run()).code).toBe(0);
  expect(posts(site)).toEqual(Array(2).fill('name=Ann&pw=x9-Tiger7'));
});

test('a search offers titles, a result is opened only when chosen, and a new tab is followed', async () => {
  const web = await serve({
    '/a': 'Wrong',
    '/b': '<a href="/c" target="_blank">Tables</a>',
    '/c': 'Tide tables for Oban',
  });
  const results = ['a', 'b'].map((name) => ({
    title: `Page ${name}`,
    url: `${web.url}/${name}`,
    content: 'Tides',
  }));
  const engine = await serve({ '/search': JSON.stringify({ results }) });
  const model = await planner([
    plans([['search', '', 'tide tables']], false),
    plans([['goto', '', `${web.url}/b`]], false),
    plans([['click', 'Tables']]),
  ]);
  const tides = task(`{ goal: Find the tide tables, allow: "${web.url}", accept: { see: Oban } }`);
  const { code, said } = await tides.run({ ...model.env, SEARXNG_URL: engine.url });
  expect(code, said).toBe(0);
  expect(model.prompts('plan')[1]).toContain(`"Page b" ${web.url}/b`);
  expect(web.requests.map(({ path }) => path)).toEqual(['/b', '/c']);
});

test('taskrun do saves a spec that passes by itself, with no trace of a chance popup', async () => {
  const popup = `<dialog id="d">Get 10% off! Subscribe to our newsletter <button onclick="d.close()">No thanks</button></dialog><script>d.showModal()</script>`;
  const site = await serve({
    '/': form('<button>Send</button>') + popup,
    '/sent': 'Thank you, you are signed up',
  });
  const model = await planner(
    [
      plans([
        ['fill', 'Name', 'Ann'],
        ['click', 'Send', '', { expect: 'Thank you' }],
      ]),
    ],
    yes('Thank you, you are signed up'),
  );
  const cwd = project();
  const done = await taskrun(['do', 'Sign up as Ann', '--url', site.url, '--save', 'saved.yaml'], {
    cwd,
    env: model.env,
  });
  expect(done.code, done.stdout + done.stderr).toBe(0);
  expect(readFileSync(join(cwd, 'saved.yaml'), 'utf8')).not.toContain('No thanks');
  expect((await taskrun(['saved.yaml'], { cwd })).code).toBe(0);
  expect(posts(site)).toEqual(['name=Ann', 'name=Ann']);
});
