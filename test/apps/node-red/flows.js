import { hasOne } from '../harness/records.js';

export const FLOWS = {
  'rename-node': { isDone: ({ nodes }, id) => hasOne(nodes, { id: 'sensor', name: `Sensor ${id}` }) },
  'rename-flow': { isDone: ({ nodes }, id) => hasOne(nodes, { id: 'main', label: `Greenhouse ${id}` }) },
  inject: { isDone: ({ readings }, _id, before) => readings.length === before.readings.length + 1 },
};
