// A list that shows that it goes on is not whole. Each twin is as like a pager as a whole list can be.
import { batches, ENDLESS, listPage, names, records } from '../support/list-pages.js';
import { endsWith, extracts, passed, scenarios } from '../support/scenarios.js';

const scenario = scenarios({ args: ['--workers', '4'] });
const ROWS = '<ul><li class="row">Tea<li class="row">Milk<li class="row">Rice</ul>';
const reading = (field: string) => `extract: { rows: { ${field} } }\naccept: { field: rows, minCount: 1 }`;
const each = (more = '') => reading(`each: .row, fields: { name: { as: text } }, ${more}`);
const incomplete = (message: string | RegExp) => endsWith('LIST_INCOMPLETE', message);
const arrow = '<svg width="9" height="9"></svg>';

const PAGERS: Record<string, [goesOn: string, ends: string, named: string]> = {
  'previous and next': [
    '<button disabled>Previous</button><button>Next</button>',
    '<button disabled>Previous</button><button disabled>Next</button>',
    'next: "Next"',
  ],
  'a link alone': ['<a href="?after=x9">Older »</a>', '<a>Older »</a>', 'Older'],
  'page numbers': [
    '<p><b>1</b> | <a href="?p=2">2</a> | <a href="?p=3">3</a></p>',
    '<p><a href="?p=1">1</a> | <a href="?p=2">2</a> | <b>3</b></p>',
    '"2", "3"',
  ],
  'numbered buttons': [
    '<button aria-current="page">1</button><button>2</button><button>»</button>',
    '<button>1</button><button aria-current="page">2</button><button>»</button>',
    '"2"',
  ],
  'a range, and arrows with no names': [
    `<p>1–3 of 1,000</p><button>${arrow}</button><button>${arrow}</button>`,
    `<p>1–3 of 3</p><button>${arrow}</button><button>${arrow}</button>`,
    '1–3 of 1,000',
  ],
  'a count of pages, in a field': [
    'Page <input value="1"> of 4 <button>Next</button>',
    'Page <input value="1"> of 1 <button>Next</button>',
    'Page 1 of 4',
  ],
  'an arrow that is styled as next': [
    `<div class="pager"><span class="icon-next" onclick=";">${arrow}</span></div>`,
    `<div class="pager"><span class="icon-next is-disabled" onclick=";">${arrow}</span></div>`,
    'its pager leads on',
  ],
  'words that are not known': [
    '<nav class="pagination"><button disabled>Edellinen</button><button>Seuraava</button></nav>',
    '<nav class="pagination"><button disabled>Edellinen</button><button disabled>Seuraava</button></nav>',
    'Seuraava',
  ],
  Chinese: ['<button>下一页</button>', '<button disabled>下一页</button>', '下一页'],
  'load more': ['<button>Load more</button>', '<button hidden>Load more</button>', 'Load more'],
};
for (const [name, [goesOn, ends, named]] of Object.entries(PAGERS)) {
  scenario(`${name}: not followed`, { page: ROWS + goesOn, spec: each() }, incomplete(named));
  scenario(
    `${name}: misnamed`,
    { page: ROWS + goesOn, spec: each('next: Onward, max: 50') },
    incomplete(new RegExp(`Nothing is called "Onward".*${named}`)),
  );
  scenario(`${name}: at its end`, { page: ROWS + ends, spec: each() });
  scenario(`${name}: at its end, with a next`, { page: ROWS + ends, spec: each('next: Onward') });
}

const [NEXT] = PAGERS['previous and next'];
const BYSTANDERS = {
  "a manual's next chapter": `${ROWS}<nav class="pagination-nav"><a href="/install.html" rel="next">Next</a></nav>`,
  'the next record': `${ROWS}<a href="/orders/1043">Next</a>`,
  'a wizard': `${ROWS}<button>Back</button><button>Next</button>`,
  'a form': `<form method="post">${ROWS}<button>Next</button></form>`,
  'a section in a box that is named for its pager': `<div class="paginated">${ROWS}<h2>Reviews</h2>${NEXT}</div>`,
  'a calendar': `<button>‹</button> March <button>›</button>${ROWS}`,
  'a carousel': `${ROWS}<div><button aria-label="Next slide">›</button></div>`,
  'a rating': `${ROWS}Rate us <button>1</button><button>2</button><button>3</button>`,
  "another section's pager": `${ROWS}<h2>Reviews</h2><p>Good</p>${NEXT}`,
  'the pager of a table below': `${ROWS}<table><tr><td>A<tr><td>B</table>${NEXT}`,
  'the pager of a table above': `<table><tr><td>A<tr><td>B</table>${NEXT}${ROWS}`,
  'the pager of another column': `<div style="display: flex">${ROWS}<div style="height: 300px">${NEXT}</div></div>`,
  'a button in each row':
    '<p class="row">Tea <button>Show more</button><p class="row">Rice <button>Next</button>',
  'a count of matches': `<p>3 of 57 match</p>${ROWS}<p>Takes 2-5 of 30 days</p>`,
};
for (const [name, page] of Object.entries(BYSTANDERS))
  scenario(`${name} leaves a list whole`, { page, spec: each() });

scenario(
  'a link in other words, which next was meant to name',
  { page: `${ROWS}<a href="?cursor=x9">Keep going</a>`, spec: each('next: Next') },
  incomplete('Keep going'),
);
scenario('a link that sorts', { page: `${ROWS}<a href="?sort=name">By name</a>`, spec: each('next: Next') });
scenario('a pager above the list', { page: NEXT + ROWS, spec: each() }, incomplete('"Next"'));
scenario(
  'every match of a value',
  { page: ROWS + NEXT, spec: reading('from: .row, all: true') },
  incomplete('max: 3'),
);
scenario('scrolling turns no page', { page: ROWS + NEXT, spec: each('next: scroll') }, incomplete('"Next"'));
scenario('the wrong control', { page: ROWS + NEXT, spec: each('next: Previous') }, incomplete('"Next"'));
scenario(
  'max says that a part is wanted',
  { page: ROWS + NEXT, spec: each('max: 2') },
  extracts(records(['Tea', 'Milk'])),
);

const NONE = `extract: { rows: { each: .overdue, fields: { name: { as: text } }, optional: true, next: Next } }
accept: { field: rows, count: 0 }`;
scenario('no match on the first of several pages', { page: ROWS + NEXT, spec: NONE }, incomplete('no rows'));
scenario('no match on the only page', { page: ROWS + PAGERS['previous and next'][1], spec: NONE });

/** Three rows a page, with the pager in its foot. `totals` are what each page counts. */
const table =
  (totals = [8, 8, 8]) =>
  (request) => {
    const page = Number(/\d+/.exec(request.url) ?? 1);
    const rows = names(8).slice(page * 3 - 3, page * 3);
    const next = page < 3 ? `<a href="?page=${page + 1}">Next</a>` : '';
    return `<!doctype html><table id="t"><thead><tr><th>name<th>size<tbody>${rows.map((name) => `<tr><td class="name">${name}<td>S`).join('')}
    <tfoot><tr><td>${page * 3 - 2} to ${page < 3 ? page * 3 : totals[2]} of ${totals[page - 1]}<td>${next}</table>`;
  };
const asTable = (more = '') => reading(`from: "#t", as: table, ${more}`);
const sized = (count: number) => extracts({ rows: names(count).map((name) => ({ name, size: 'S' })) });
scenario(
  'a paged table',
  { page: table(), spec: asTable() },
  incomplete(/after 3 records.*"1 to 3 of 8".*"Next"/),
);
scenario('a table with next', { page: table(), spec: asTable('next: Next') }, sized(8));
scenario('a table with max', { page: table(), spec: asTable('max: 2') }, sized(2));
scenario('a table with both', { page: table(), spec: asTable('next: Next, max: 5') }, sized(5));
scenario(
  'every match of a value, with next',
  { page: table(), spec: reading('from: .name, all: true, next: Next') },
  extracts({ rows: names(8) }),
);
scenario(
  'a list that changes while it is read',
  { page: table([9, 8, 8]), spec: asTable('next: Next') },
  incomplete('from 9 to 8 rows'),
);

const grid = (count: number) => `<div id="t" role="grid" aria-rowcount="${count}">
  <div role="row" aria-rowindex="1"><b role="columnheader">name</b></div>
  <div role="row" aria-rowindex="2"><i role="gridcell">Tea</i></div></div>`;
scenario('a grid that counts more rows', { page: grid(1001), spec: asTable() }, incomplete('1,000 rows'));
scenario('a grid that counts its rows', { page: grid(2), spec: asTable() }, passed);

const wheeled = (count: number) =>
  listPage(
    '<div id="list" style="overflow: hidden"></div>',
    `let top = 0; const draw = () => list.replaceChildren(...Array.from({ length: 5 }, (_, index) => row('Tea ' + (top + index))));
     list.addEventListener('wheel', ({ deltaY }) => { top = Math.max(0, Math.min(top + Math.sign(deltaY), ${count} - 5)); draw() }); draw()`,
  );
for (const options of ['', 'next: scroll']) {
  scenario(
    `a box that imitates scrolling ${options}`,
    { page: wheeled(50), spec: each(options) },
    incomplete('wheel'),
  );
  scenario(`such a box with all rows drawn ${options}`, { page: wheeled(5), spec: each(options) }, passed);
}

const BY_LISTENER = ENDLESS.replace(
  /new IntersectionObserver.*/,
  "addEventListener('scroll', () => scrollY + innerHeight > document.body.scrollHeight - 50 && load())",
);
for (const [name, page] of Object.entries({ observer: ENDLESS, listener: BY_LISTENER })) {
  const of = (count: number) => ({ page, routes: batches(names(count), 25), spec: each() });
  scenario(`an endless list with no next, by ${name}`, of(70), incomplete('next: "scroll"'));
  scenario(`such a list that has ended, by ${name}`, of(25), extracts(records(names(25))));
}
