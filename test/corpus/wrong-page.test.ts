// The checks hold, but on an error page, a blank page or a login page.
import { answer, button, framed, list, redirect } from './pages.js';
import { pairs } from './pairs.js';

const pair = pairs({ patience: '2s' });
const LOGIN = '<h1>Sign in</h1><input aria-label="Password" type="password">';

const NO_PROOF: Record<string, [looksDone: string, done: string]> = {
  'a blank page': ['<div id="root"></div><script>boot()</script>', list()],
  'an error page with status 200': ['<h1>502 Bad Gateway</h1><hr>nginx', list('502 teapots')],
  "an error page in the site's own frame": [
    framed('<h1>Sorry, something went wrong</h1>'),
    framed('<h1>Orders</h1><p>Something went wrong with a parcel? Write to us.'),
  ],
  'a bot wall': [framed('<h1>Verify you are human</h1>'), framed('<h1>Verify your order</h1>')],
};

for (const [name, [looksDone, done]] of Object.entries(NO_PROOF)) {
  pair(`nothing overdue on ${name}`, {
    spec: 'accept: { notSee: Overdue }',
    done: { page: done },
    looksDone: { page: looksDone },
    code: 'CHECK_FAILED',
    message: 'proves nothing',
  });
}

pair('no rows left after a crash', {
  spec: `
    steps: [{ click: Empty the cart }]
    accept: { element: { css: li }, count: 0 }`,
  done: { page: button('Empty the cart', `document.querySelector('ul').remove()`) + list('Tea') },
  looksDone: { page: button('Empty the cart', `document.body.innerHTML = ''`) + list('Tea') },
  code: 'CHECK_FAILED',
});

const form = (reply) => ({
  page: '<form method="post" action="/orders"><button>Order</button></form>',
  routes: { '/orders': reply },
});

pair('the right words on a 500', {
  spec: `
    steps: [{ click: Order }]
    accept: { see: Thank you }`,
  done: form(answer(201, 'Thank you')),
  looksDone: form(answer(500, 'Thank you for your patience')),
  code: 'HTTP_ERROR',
});

const ORDER = `
  steps: [{ click: Order }]
  accept: { url: /orders }`;

pair('the right address on a form that was handed back', {
  spec: ORDER,
  done: form(list('Tea')),
  looksDone: form(answer(422, 'The address is missing')),
  code: 'HTTP_ERROR',
});

pair('the right address on an app that crashed', {
  spec: ORDER,
  done: form(list('Tea')),
  looksDone: form('<h2>Application error: a client-side exception has occurred</h2>'),
  code: 'CHECK_FAILED',
  message: 'an error page',
});

pair('a login page that names the address it will return to', {
  spec: 'accept: { url: dashboard }',
  done: { page: redirect('/dashboard?from=/login'), routes: { '/dashboard': list('Tea') } },
  looksDone: { page: redirect('/login?next=/dashboard'), routes: { '/login': LOGIN } },
  code: 'CHECK_FAILED',
});

pair('a login page in place of the list', {
  spec: `
    extract: { orders: { from: { css: li }, all: true } }
    accept: { field: orders, maxCount: 50 }`,
  done: { page: list('Tea') },
  looksDone: { page: LOGIN },
  code: 'TARGET_NOT_FOUND',
});

pair("another order's page", {
  spec: 'accept: { url: orders/12 }',
  done: { page: redirect('/orders/12'), routes: { '*': list('Tea') } },
  looksDone: { page: redirect('/orders/123'), routes: { '*': list('Tea') } },
  code: 'CHECK_FAILED',
});

pair('the only check was skipped', {
  spec: 'steps: [{ if: { see: Orders }, expect: { see: Tea } }]',
  done: { page: list('Tea') },
  looksDone: { page: LOGIN },
  code: 'CHECK_ERROR',
});
