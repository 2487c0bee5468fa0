import type { Claim } from '../expenses.js';
import { dollars, find, render } from './dom.js';
import { attempt, get, onSubmit, post } from './requests.js';

const form = find<HTMLFormElement>('#new-claim');

async function showClaims(): Promise<void> {
  const claims = await get<Claim[]>('claims');
  const rows = claims.map(({ cents, ...texts }) => render('#claim', { ...texts, amount: dollars(cents) }));
  find('tbody').replaceChildren(...rows);
  find('#total').textContent = dollars(claims.reduce((sum, claim) => sum + claim.cents, 0));
}

onSubmit(form, async (fields) => {
  find('#notice').textContent = '';
  const claim = await post<Claim>('claims', fields);
  await showClaims();
  form.reset();
  find('#notice').textContent = `Claim ${claim.id} was submitted.`;
});

await attempt(showClaims);
