import { MAX_BODY_BYTES } from '../limits.js';
import { type Operation, operation } from './operation.js';
import { PAGE_OPERATIONS } from './pages.js';
import { RUN_OPERATIONS } from './runs.js';
import { STEP_OPERATIONS } from './steps.js';

const status = operation({
  name: 'status',
  description: 'Say how many pages and runs are open, and what the limits are.',
  method: 'get',
  path: '/status',
  perform: async (_, { service: { version, pages, runs, limits } }) => ({
    version,
    pid: process.pid,
    pages: pages.all.length,
    runs: runs.running.length,
    limits: {
      pages: limits.pages,
      runs: limits.runs,
      idleSeconds: limits.idle / 1000,
      bodyBytes: MAX_BODY_BYTES,
    },
  }),
});

export const OPERATIONS: Operation[] = [...PAGE_OPERATIONS, ...STEP_OPERATIONS, ...RUN_OPERATIONS, status];
