export { compile } from './compile.js';
export { describeMachine, type PlanFormat } from './describe.js';
