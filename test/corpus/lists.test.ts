import { batches, ENDLESS, LOAD_MORE, listing, listPage, names, upwards } from '../support/list-pages.js';
import { endsWith, extracts, passed, scenarios } from '../support/scenarios.js';

// The twins that are done are in test/steps/lists.test.ts.
const scenario = scenarios({ args: ['--workers', '5'] });

const TROUBLES = {
  fails: [(response) => void response.writeHead(500).end(), 'LIST_INCOMPLETE', 'HTTP 500'],
  'fails with status 200': [() => '{"error":"Slow down","names":[]}', 'LIST_INCOMPLETE', 'Slow down'],
  stalls: [() => {}, 'NOT_SETTLED', '/rows'],
} as const;

for (const [name, [trouble, code, message]] of Object.entries(TROUBLES)) {
  const routes = batches(names(100), 25, trouble);
  const limit = name === 'stalls' ? '4s' : '30s';
  const fails = endsWith(code, new RegExp(`after 50 records.*${message}`));
  scenario(
    `load more that ${name} is no end`,
    { page: LOAD_MORE, routes, spec: listing('next: More', limit) },
    fails,
  );
  scenario(
    `a scroll that ${name} is no end`,
    { page: ENDLESS, routes, spec: listing('next: scroll', limit) },
    fails,
  );
}

scenario(
  'a history that fails to load is not at its start',
  { page: upwards(true), routes: batches(names(100), 25, TROUBLES.fails[0]), spec: listing('next: scroll') },
  endsWith('LIST_INCOMPLETE', 'HTTP 500'),
);

const FIRST = '<p class="row">Tea</p><a href="/2">Next</a>';
scenario(
  'an error page is not the last page',
  {
    page: FIRST,
    routes: {
      '/2': (_request, response) => void response.writeHead(502).end('<p class="row">Bad gateway</p>'),
    },
    spec: listing('next: Next'),
  },
  endsWith('HTTP_ERROR', 'after 1 record'),
);
scenario(
  'a login page is not the last page',
  { page: FIRST, routes: { '/2': '<h1>Welcome back</h1>' }, spec: listing('next: Next', '10s') },
  endsWith('LIST_INCOMPLETE', 'no new rows'),
);
scenario(
  'a page that says that it could not load more has not ended',
  {
    page: listPage(
      '<p class="row">Tea</p><button>More</button>',
      `button.onclick = () => button.replaceWith('Could not load more teas')`,
    ),
    spec: listing('next: More'),
  },
  endsWith('LIST_INCOMPLETE', 'Could not load more teas'),
);
scenario(
  'a step that is tried again does not take the rest for the whole',
  {
    page: LOAD_MORE,
    routes: batches(names(100), 25, TROUBLES['fails with status 200'][0]),
    spec: `
      steps:
        - extract: { rows: { each: .row, fields: { name: { as: text } }, next: More } }
          retries: 1
      accept: { field: rows, minCount: 1 }`,
  },
  endsWith('LIST_INCOMPLETE', 'from the middle'),
);
scenario(
  'a button that stays disabled, with nothing loaded, is no end',
  {
    page: listPage(
      '<p class="row">Tea</p><button>More</button>',
      'button.onclick = () => { button.disabled = true }',
    ),
    spec: listing('next: More', '10s'),
  },
  endsWith('LIST_INCOMPLETE', 'no new rows'),
);

/** A grid of 14 rows a page that draws 7, in an order that is not the document's. */
const windowed = (columns = 1) =>
  listPage(
    `<div id="pane" role="grid" aria-colcount="${columns}" style="height: 200px">
      <div role="row" aria-rowindex="1"><b role="columnheader" aria-colindex="1">Name</b></div>
      <div id="list" style="height: 560px; width: ${columns * 900}px; position: relative"></div></div><button>Next</button>`,
    `let page = 0;
     const draw = () => { const top = Math.min(Math.floor(pane.scrollTop / 40), 7);
       list.innerHTML = Array.from({ length: 7 }, (_, i) => top + 6 - i).map((i) => '<div class="row" role="row" aria-rowindex="' + (i + 2) + '" style="position: absolute; top: ' + i * 40 + 'px"><span role="gridcell" aria-colindex="1">Tea ' + (page * 14 + i) + '</span></div>').join('') };
     pane.onscroll = draw; button.onclick = () => { page++; button.disabled = true; draw() }; draw()`,
  );
const teas = (count: number) => Array.from({ length: count }, (_, index) => `Tea ${index}`);
const TABLE = 'extract: { rows: { from: "#pane", as: table } }\naccept: { field: rows }';

scenario(
  'a table that draws only the rows in sight is read whole',
  { page: windowed().replace('<button>', '<button disabled>'), spec: TABLE },
  extracts({ rows: teas(14).map((Name) => ({ Name })) }),
);
scenario(
  'so is each page of it',
  { page: windowed(), spec: TABLE.replace('as: table', 'as: table, next: Next') },
  extracts({ rows: teas(28).map((Name) => ({ Name })) }),
);
scenario(
  'so is each page of such a list',
  { page: windowed(), spec: listing('next: Next') },
  extracts({ rows: teas(28).map((name) => ({ name })) }),
);
scenario(
  'a table that draws only the columns in sight is refused',
  { page: windowed(3), spec: TABLE },
  endsWith('LIST_INCOMPLETE', 'columns in sight'),
);
scenario(
  'a table whose header is drawn elsewhere keeps its first record',
  { page: '<table id="pane"><thead hidden><tr><th>Name<th>Size<tbody><tr><td>Tea<td>S</table>', spec: TABLE },
  extracts({ rows: [{ Name: 'Tea', Size: 'S' }] }),
);

const results = (cells: string) =>
  `<table><thead><tr><th>Name<th>Size<tbody><tr class="row">${cells}</table>`;
const ONE_ROW = 'limits: { step: 2s }\naccept: { element: .row, count: 1 }';
const NOTICE = results('<td colspan="2">No matching records');
scenario('a row is counted', { page: results('<td>Tea<td>S'), spec: ONE_ROW }, passed);
scenario('"No results" is not counted as a row', { page: NOTICE, spec: ONE_ROW }, endsWith('CHECK_FAILED'));
scenario(
  'nor is it a record',
  { page: NOTICE, spec: listing('max: 5', '2s') },
  endsWith('CHECK_FAILED', '0 items'),
);
