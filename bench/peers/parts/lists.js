import { deepStrictEqual } from 'node:assert';
import { median, oneTo, timeRatio } from '../numbers.js';
import { taskrun } from '../runners/taskrun.js';
import { resultIn } from '../runners/taskrun-result.js';
import { BATCH, orderOf } from '../site/lists.js';

const WAYS = {
  more: { name: '"Load more"', path: 'more', next: 'Load more' },
  scroll: { name: 'Infinite scroll', path: 'endless', next: 'scroll' },
};
const FIELDS = { Order: { css: 'a' }, Customer: '.customer', City: '.city', Total: { css: 'b' } };

function runnerOf(way, count) {
  const { name, path, next } = WAYS[way];
  const specsOf = (site) => ({
    orders: {
      url: `${site}/${path}/${count}`,
      extract: { orders: { each: '.order', fields: FIELDS, next } },
      accept: { field: 'orders', count },
    },
  });
  function inspect(cwd) {
    const { data, steps } = resultIn(cwd);
    deepStrictEqual(data.orders, oneTo(count).map(orderOf), 'What was read is not what the list has.');
    return { step: { seconds: Math.max(...steps.map(({ ms }) => ms)) / 1000 } };
  }
  const label = `${name}, ${count.toLocaleString('en')} rows`;
  return { id: `${way}-${count}`, label, ...taskrun(specsOf), inspect, rounds: 1 };
}

/** Start-up is the same for any length, and would hide how the reading grows. */
const stepsOf = (runs) => runs?.map(({ step }) => step);

export const lists = {
  title: `Lists that load ${BATCH} rows at a time`,
  hears: [],
  runners: Object.keys(WAYS).flatMap((way) => [100, 1000].map((count) => runnerOf(way, count))),
  columns: { 'the extract step, s': (runs) => median(runs.map(({ step }) => step.seconds)).toFixed(2) },
  targets: (runs) =>
    Object.entries(WAYS).map(([way, { name }]) => ({
      work: `${name}, 1,000 rows: times the step for 100`,
      value: timeRatio(stepsOf(runs[`${way}-1000`]), stepsOf(runs[`${way}-100`])),
      most: 12,
    })),
};
