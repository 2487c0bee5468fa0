import { batches, ENDLESS, LOAD_MORE, listing, listPage, names } from '../support/list-pages.js';
import { endsWith, scenarios } from '../support/scenarios.js';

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
  { page: FIRST, routes: { '/2': '<h1>Welcome back</h1>' }, spec: listing('next: Next', '3s') },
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
    routes: batches(names(100), 25, TROUBLES.fails[0]),
    spec: `
      steps:
        - extract: { rows: { each: .row, fields: { name: { as: text } }, next: More } }
          retries: 1
      accept: { field: rows, minCount: 1 }`,
  },
  endsWith('LIST_INCOMPLETE'),
);
scenario(
  'a button that stays disabled, with nothing loaded, is no end',
  {
    page: listPage(
      '<p class="row">Tea</p><button>More</button>',
      'button.onclick = () => { button.disabled = true }',
    ),
    spec: listing('next: More', '3s'),
  },
  endsWith('LIST_INCOMPLETE', 'no new rows'),
);
