import { TOTP } from 'otpauth';
import { page } from './files.js';
import { api, type Handler, HttpError, type Routes, type SiteRequest } from './router.js';
import { perVisitor } from './visitors.js';

export interface Employee {
  name: string;
  isApprover: boolean;
}

/** The bundled specs contain these too. They work only on this site. */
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

function signedIn({ visitor }: SiteRequest): Employee | undefined {
  const { user = '', gaveCode } = loginOf(visitor);
  const account = gaveCode ? ACCOUNTS.get(user) : undefined;
  return account && { name: account.name, isApprover: account.isApprover };
}

export function employeeOf(request: SiteRequest): Employee {
  const employee = signedIn(request);
  if (!employee) throw new HttpError('Sign in first.', 401);
  return employee;
}

/** Redirects a visitor who is not signed in to the sign-in page. */
export function forStaff(handler: Handler): Handler {
  return (request) =>
    signedIn(request)
      ? handler(request)
      : { type: 'text/plain', body: '', status: 303, headers: { location: '/sign-in' } };
}

function checkPassword({ visitor, field }: SiteRequest): null {
  if (ACCOUNTS.get(field('user'))?.password !== field('password'))
    throw new HttpError('That user and password do not match.');
  Object.assign(loginOf(visitor), { user: field('user'), gaveCode: false });
  return null;
}

function checkCode({ visitor, field }: SiteRequest): null {
  const login = loginOf(visitor);
  const secret = ACCOUNTS.get(login.user ?? '')?.seed;
  if (!secret || new TOTP({ secret }).validate({ token: field('code') }) === null)
    throw new HttpError('That code is wrong or too old.');
  login.gaveCode = true;
  return null;
}
