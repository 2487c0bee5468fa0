import type { Flight, FlightPage } from '../flights.js';
import { attempt, find, get, onSubmit, render } from './helpers.js';

const list = find('#flights');
const more = find<HTMLButtonElement>('#more');
let query = new URLSearchParams();

async function showMore(): Promise<void> {
  query.set('offset', String(list.children.length));
  const { flights, total } = await get<FlightPage>('flights', query);
  list.append(...flights.map(renderFlight));
  find('#found').textContent = `Showing ${list.children.length} of ${total} flights on ${query.get('date')}`;
  more.hidden = list.children.length >= total;
}

function renderFlight({ stops, yuan, ...texts }: Flight): HTMLElement {
  const price = `¥${yuan.toLocaleString('en-US')}`;
  return render('#flight', { ...texts, stops: stops ? `${stops} stop` : 'Direct', price });
}

onSubmit(find<HTMLFormElement>('#search'), (fields) => {
  query = fields;
  list.replaceChildren();
  find('#found').textContent = '';
  more.hidden = true;
  return showMore();
});
more.addEventListener('click', () => attempt(showMore, more));
