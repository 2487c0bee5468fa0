import { TOTP } from 'otpauth';
import { page } from './files.js';
import { api, type Handler, Refusal, type Routes, type Visit } from './router.js';
import { perVisitor } from './visitors.js';

export interface Employee {
  name: string;
  isApprover: boolean;
}

/** The bundled specs hold these too: they open nothing but this site. */
const ACCOUNTS = new Map([
  ['clerk', { name: 'Clerk', isApprover: false, password: 'oolong-2-go', seed: 'NRQW45DFOJXC2Y3MMVZGW' }],
  [
    'manager',
    { name: 'Manager', isApprover: true, password: 'jasmine-4-two', seed: 'NRQW45DFOJXC23LBNZQWOZLS' },
  ],
]);

const loginOf = perVisitor((): { user?: string; gaveCode?: boolean } => ({}));

export const staffRoutes: Routes = {
  'GET /sign-in': page('sign-in', 'Sign in'),
  'POST /api/password': api(120, checkPassword),
  'POST /api/code': api(120, checkCode),
};

function signedIn({ visitor }: Visit): Employee | undefined {
  const { user = '', gaveCode } = loginOf(visitor);
  const account = gaveCode ? ACCOUNTS.get(user) : undefined;
  return account && { name: account.name, isApprover: account.isApprover };
}

export function employeeOf(browser: Visit): Employee {
  const employee = signedIn(browser);
  if (!employee) throw new Refusal('Sign in first.', 401);
  return employee;
}

/** Sends a stranger to the sign-in page. */
export function forStaff(handler: Handler): Handler {
  return (browser) =>
    signedIn(browser)
      ? handler(browser)
      : { type: 'text/plain', body: '', status: 303, headers: { location: '/sign-in' } };
}

function checkPassword({ visitor, field }: Visit): null {
  if (ACCOUNTS.get(field('user'))?.password !== field('password'))
    throw new Refusal('That user and password do not match.');
  Object.assign(loginOf(visitor), { user: field('user'), gaveCode: false });
  return null;
}

function checkCode({ visitor, field }: Visit): null {
  const login = loginOf(visitor);
  const secret = ACCOUNTS.get(login.user ?? '')?.seed;
  if (!secret || new TOTP({ secret }).validate({ token: field('code') }) === null)
    throw new Refusal('That code is wrong or too old.');
  login.gaveCode = true;
  return null;
}
