import { answerTaskrun } from '../model/taskrun.js';
import { timeRatio } from '../numbers.js';
import { here } from '../paths.js';
import { browserUse, midscene, stagehand } from '../runners/peers.js';
import { playwrightTest } from '../runners/playwright-test.js';
import { taskrun, writtenOrders } from '../runners/taskrun.js';
import { CONFIRMATION, GOAL, postsOf } from '../site/order.js';

const SLOW = { rounds: 3, warmsUp: false };

const goal = (more) => ({
  ...taskrun((site) => ({ order: { url: `${site}/order/1`, goal: GOAL, ...more } })),
  answer: answerTaskrun,
});

const atBothLatencies = (id, label, runner) => [
  { ...runner, id, label },
  { ...runner, id: `${id}-1s`, label: `${label}, model at 1 s`, latencyMs: 1000, warmsUp: false, rounds: 1 },
];

export const actions = {
  title: 'Ten actions over two forms',
  base: 'bare',
  hears: postsOf(),
  runners: [
    { id: 'bare', label: 'Bare Playwright script', args: [here('scripts/bare-order.js')] },
    { id: 'test', label: 'Playwright Test', ...playwrightTest([1], { workers: 1 }) },
    {
      id: 'test-shots',
      label: 'Playwright Test, a screenshot a step',
      ...playwrightTest([1], { workers: 1, hasShots: true }),
    },
    { id: 'taskrun', label: 'taskrun, written', ...taskrun(writtenOrders([1])) },
    {
      id: 'taskrun-replay',
      label: 'taskrun, replayed',
      ...goal({ accept: { see: CONFIRMATION } }),
      keeps: ['order.lock.json'],
    },
    ...atBothLatencies('taskrun-goal', 'taskrun, a goal alone', goal()),
    ...atBothLatencies('stagehand', 'Stagehand, first run', { ...stagehand, ...SLOW }),
    { id: 'stagehand-cached', label: 'Stagehand, cached', ...stagehand, keeps: ['cache'] },
    ...atBothLatencies('midscene', 'Midscene, first run', { ...midscene, ...SLOW }),
    { id: 'midscene-cached', label: 'Midscene, cached', ...midscene, ...SLOW, keeps: ['midscene_run'] },
    ...atBothLatencies('browser-use', 'browser-use, a goal alone', { ...browserUse, ...SLOW }),
  ].map((runner) => ({ warmsUp: true, ...runner })),
  targets: (runs) => [
    { work: 'Ten actions, written: times bare', value: timeRatio(runs.taskrun, runs.bare), most: 1.2 },
    {
      work: 'Ten actions, replayed: times bare',
      value: timeRatio(runs['taskrun-replay'], runs.bare),
      most: 1.2,
    },
    {
      work: 'Ten actions from a goal alone: model calls',
      value: runs['taskrun-goal'] && Math.max(...runs['taskrun-goal'].map(({ calls }) => calls.length)),
      most: 6,
    },
  ],
};
