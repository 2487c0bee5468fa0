import { page } from './files.js';
import { api, Refusal, type Routes, type Visit } from './router.js';
import { perVisitor } from './visitors.js';

const FIRST_CLAIM = 201;
const LIMIT_CENTS = 200_000;

export interface Claim {
  id: string;
  date: string;
  description: string;
  category: string;
  cents: number;
  status: 'Submitted' | 'Paid';
}

const claimsOf = perVisitor((): Claim[] => [
  {
    id: `EX-${FIRST_CLAIM}`,
    date: '2025-03-14',
    description: 'Tea fair entry, 杭州',
    category: 'Events',
    cents: 4500,
    status: 'Paid',
  },
]);

export const expenseRoutes: Routes = {
  'GET /expenses': page('expenses', 'Expenses'),
  'GET /api/claims': api(60, ({ visitor }) => claimsOf(visitor)),
  'POST /api/claims': api(250, submitClaim),
};

function submitClaim({ visitor, field }: Visit): Claim {
  const missing = ['description', 'category', 'date', 'amount'].find((name) => !field(name));
  if (missing) throw new Refusal(`The ${missing} is missing.`);
  const cents = Math.round(Number(field('amount')) * 100);
  if (!(cents > 0)) throw new Refusal('Write the amount as a number, such as 12.50.');
  if (cents > LIMIT_CENTS) throw new Refusal('A claim over $2,000.00 needs a purchase order.');

  const claims = claimsOf(visitor);
  const claim: Claim = {
    id: `EX-${FIRST_CLAIM + claims.length}`,
    date: field('date'),
    description: field('description'),
    category: field('category'),
    cents,
    status: 'Submitted',
  };
  claims.push(claim);
  return claim;
}
