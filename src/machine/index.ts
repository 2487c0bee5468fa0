export { compile, type Machine, type State, walk } from './compile.js';
export { describeMachine, type PlanFormat } from './describe.js';
