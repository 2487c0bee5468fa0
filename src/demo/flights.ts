import { page } from './files.js';
import { api, HttpError, type Routes, type SiteRequest } from './router.js';

const AIRLINES = [
  ['CR', 'Crane Air 仙鹤航空'],
  ['JD', 'Jade Airways 翡翠航空'],
  ['PN', 'Peony Express 牡丹快线'],
] as const;
const FLIGHTS_A_DAY = 12;
const PAGE_SIZE = 4;

export interface Flight {
  number: string;
  airline: string;
  departs: string;
  arrives: string;
  stops: number;
  yuan: number;
}

export interface FlightPage {
  flights: Flight[];
  total: number;
}

export const flightRoutes: Routes = {
  'GET /flights': page('flights', 'Flights'),
  'GET /api/flights': api(350, search),
};

function search({ field }: SiteRequest): FlightPage {
  if (!field('from') || !field('to') || !field('date')) throw new HttpError('Choose two cities and a date.');
  if (field('from') === field('to')) throw new HttpError('Choose two different cities.');
  const all = timetable(field('from') + field('to')).filter(({ stops }) => !stops || !field('direct'));
  if (field('sort') === 'price') all.sort((a, b) => a.yuan - b.yuan);
  const offset = Number(field('offset'));
  return { flights: all.slice(offset, offset + PAGE_SIZE), total: all.length };
}

/** Made up, and the same for a route every day, so that specs can say what to expect. */
function timetable(route: string): Flight[] {
  const seed = Buffer.from(route).reduce((sum, byte, place) => sum + byte * (place + 1), 0);
  return Array.from({ length: FLIGHTS_A_DAY }, (_, index) => {
    const [code, airline] = AIRLINES[index % AIRLINES.length] ?? AIRLINES[0];
    const stops = index % 4 === 2 ? 1 : 0;
    const leaves = 6 * 60 + index * 65;
    return {
      number: `${code}${1000 + ((seed + index * 137) % 9000)}`,
      airline,
      departs: clock(leaves),
      arrives: clock(leaves + 120 + (seed % 8) * 5 + stops * 110),
      stops,
      yuan: 780 + ((seed + index * 7) % FLIGHTS_A_DAY) * 65 - stops * 300,
    };
  });
}

function clock(minutes: number): string {
  return new Date(minutes * 60_000).toISOString().slice(11, 16);
}
