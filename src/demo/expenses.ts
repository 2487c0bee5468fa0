import { stringify } from 'csv-stringify/sync';
import { page } from './files.js';
import { api, found, HttpError, type Reply, type Routes, type SiteRequest } from './router.js';
import { type Employee, employeeOf, forStaff } from './staff.js';

const LIMIT_CENTS = 200_000;

export interface Claim {
  id: string;
  by: string;
  date: string;
  description: string;
  category: string;
  attachment: string;
  cents: number;
  approvedBy?: string;
}

export interface ClaimList {
  employee: Employee;
  claims: Claim[];
}

/** All staff see the same claims. */
const claims = new Map<string, Claim>();
let nextNumber = 201;

export const expenseRoutes: Routes = {
  'GET /expenses': forStaff(page('expenses', 'Expenses')),
  'GET /api/claims': api(
    60,
    (request): ClaimList => ({ employee: employeeOf(request), claims: [...claims.values()] }),
  ),
  'POST /api/claims': api(250, submit),
  'POST /api/approve/*': api(120, approve),
  'POST /api/delete/*': api(120, remove),
  'GET /receipts/*': forStaff(receipt),
};

function submit(request: SiteRequest): Claim {
  const { field } = request;
  const by = employeeOf(request).name;
  const missing = ['description', 'category', 'date', 'amount', 'attachment'].find((name) => !field(name));
  if (missing) throw new HttpError(`The ${missing} is missing.`);
  const cents = Math.round(Number(field('amount')) * 100);
  if (!(cents > 0)) throw new HttpError('Write the amount as a number, such as 12.50.');
  if (cents > LIMIT_CENTS) throw new HttpError('A claim over $2,000.00 needs a purchase order.');

  const claim: Claim = {
    id: `EX-${nextNumber++}`,
    by,
    date: field('date'),
    description: field('description'),
    category: field('category'),
    attachment: field('attachment'),
    cents,
  };
  claims.set(claim.id, claim);
  return claim;
}

function approve(request: SiteRequest): Claim {
  const { name, isApprover } = employeeOf(request);
  const claim = found(claims.get(request.id));
  if (!isApprover || claim.by === name)
    throw new HttpError('A manager approves a claim, and never their own.', 403);
  return Object.assign(claim, { approvedBy: name });
}

function remove(request: SiteRequest): Claim {
  const claim = found(claims.get(request.id));
  if (claim.by !== employeeOf(request).name) throw new HttpError('Only its author can delete a claim.', 403);
  claims.delete(claim.id);
  return claim;
}

function receipt({ id }: SiteRequest): Reply {
  const { date, description, attachment, cents, approvedBy } = found(claims.get(id));
  const row = {
    Claim: id,
    Date: date,
    Description: description,
    Attachment: attachment,
    Amount: (cents / 100).toFixed(2),
    Approver: found(approvedBy),
  };
  return {
    type: 'text/csv; charset=utf-8',
    body: stringify([row], { header: true, escape_formulas: true }),
    headers: { 'content-disposition': `attachment; filename="receipt-${id}.csv"` },
  };
}
