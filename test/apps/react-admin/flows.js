import { hasOne } from '../harness/records.js';

export const FLOWS = {
  create: {
    isDone: ({ invoices }, id) =>
      hasOne(invoices, { customer: `Hill Farm ${id}`, status: 'Sent', amount: 12, due: '2027-03-04' }),
  },
  edit: { isDone: ({ invoices }, id) => hasOne(invoices, { id: 1, customer: `Harbour Books ${id}` }) },
  delete: { isDone: ({ deleted }, id) => hasOne(deleted, { customer: `Mistake ${id}` }) },
  'delete-from-list': { isDone: ({ deleted }, id) => hasOne(deleted, { customer: `Duplicate ${id}` }) },
};
