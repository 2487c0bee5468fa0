import { randomBytes } from 'node:crypto';
import { serve } from '../support/serve.js';

export const PASSWORD = 'c0rrect-horse';

export const LOGIN_FILE = `
secrets: [PASSWORD]
vars: { user: ann }
url: /login
steps:
  - { fill: User, with: "\${vars.user}" }
  - { fill: Password, with: "\${secrets.PASSWORD}" }
  - click: Sign in
    expect: { see: Hello }
`;

const FORM = `<form method=post action=/login><label>User <input name=user></label>
  <label>Password <input name=password type=password></label><button>Sign in</button></form>`;

/** A site with logins. `logins` and `orders` name the user of each, and `expire` ends every session. */
export async function loginSite(routes: Parameters<typeof serve>[0] = {}) {
  const sessions = new Map<string, string>();
  const [logins, orders, tokens]: string[][] = [[], [], []];
  const expire = () => sessions.clear();
  const redirect = (response, location) => void response.writeHead(303, { location }).end();
  const inside = (page) => (request, response) => {
    const token = /sid=(\w+)/.exec(request.headers.cookie ?? '')?.[1];
    const user = sessions.get(token);
    return user ? page(user, token, response) : redirect(response, '/login');
  };
  const home = (user, note = '') =>
    `<h1>Hello ${user}</h1><p>${note}</p><form method=post action=/order><button>Order</button></form>
     <a href=/kick>Reports</a> <a href=/logout>Sign out</a>`;
  const site = await serve({
    '/': inside((user) => home(user)),
    '/token': inside((user, token) => home(user, `Your token is ${token}`)),
    '/order': inside((user) => orders.push(user) && home(user, 'Ordered')),
    '/last-page': inside((user) => {
      expire();
      return home(user);
    }),
    '/kick': (_request, response) => {
      expire();
      redirect(response, '/login');
    },
    '/logout': inside((_user, token, response) => sessions.delete(token) && redirect(response, '/login')),
    '/login': (request, response, body) => {
      if (request.method === 'GET') return FORM;
      const form = new URLSearchParams(body);
      logins.push(form.get('user'));
      if (form.get('password') !== PASSWORD) return `Wrong password ${FORM}`;
      const token = `t0${randomBytes(12).toString('hex')}`;
      tokens.push(token);
      sessions.set(token, form.get('user'));
      response.setHeader('set-cookie', `sid=${token}; HttpOnly; Path=/`);
      redirect(response, '/');
    },
    ...routes,
  });
  return { ...site, logins, orders, tokens, expire };
}
