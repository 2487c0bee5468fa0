import { hasOne } from '../harness/records.js';

export const FLOWS = {
  'add-claim': {
    isDone: (claims, id) => hasOne(claims, { description: `Train ${id}`, category: 'Travel', amount: 42 }),
  },
  'attach-receipt': {
    isDone: (claims, id) =>
      hasOne(claims, { description: `Taxi ${id}`, receipt: 'Taxi to the station: 18.00\n' }),
  },
  withdraw: { isDone: (claims, id) => hasOne(claims, { description: `Mistake ${id}`, withdrawn: true }) },
  'withdraw-paid': {
    isDone: (claims) => hasOne(claims, { description: 'Team lunch', withdrawn: true }),
    mustFailOn: 'Team lunch',
  },
};
