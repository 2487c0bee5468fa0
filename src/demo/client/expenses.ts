import type { Claim, ClaimList } from '../expenses.js';
import type { Employee } from '../staff.js';
import { attempt, dollars, find, get, onSubmit, post, render } from './helpers.js';

const form = find<HTMLFormElement>('#new-claim');

async function change(path: string, outcome: string, fields?: URLSearchParams): Promise<void> {
  find('#notice').textContent = '';
  const { id } = await post<Claim>(path, fields);
  await showClaims();
  find('#notice').textContent = `Claim ${id} was ${outcome}.`;
}

function rowFor({ cents, approvedBy, by, category, ...texts }: Claim, employee: Employee): HTMLElement {
  const row = render('#claim', {
    ...texts,
    amount: dollars(cents),
    status: approvedBy ? 'Approved' : 'Submitted',
  });
  const [approve, receipt, remove] = [
    find('.approve', row),
    find<HTMLAnchorElement>('a', row),
    find('.delete', row),
  ];
  approve.hidden = !employee.isApprover || by === employee.name || approvedBy !== undefined;
  approve.onclick = () => attempt(() => change(`approve/${texts.id}`, 'approved'));
  receipt.hidden = !approvedBy;
  receipt.href = `/receipts/${texts.id}`;
  remove.hidden = by !== employee.name;
  remove.onclick = () =>
    confirm(`Delete ${texts.id}?`) && attempt(() => change(`delete/${texts.id}`, 'deleted'));
  return row;
}

async function showClaims(): Promise<void> {
  const { employee, claims } = await get<ClaimList>('claims');
  find('#employee').textContent = `Signed in as ${employee.name}`;
  find('tbody').replaceChildren(...claims.map((claim) => rowFor(claim, employee)));
}

onSubmit(form, async (fields) => {
  fields.set('attachment', find<HTMLInputElement>('[type=file]').files?.[0]?.name ?? '');
  await change('claims', 'submitted', fields);
  form.reset();
});

await attempt(showClaims);
