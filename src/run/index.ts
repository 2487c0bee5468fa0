export { type RunOptions, type RunOutcome, runSpecs } from './run.js';
