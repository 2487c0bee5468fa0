export { holds, judge } from './judge.js';
export { Model } from './model.js';
export type { Prompt, TaskModel } from './task-model.js';
