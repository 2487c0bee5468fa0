export { launch, taskrun } from './command.js';
export { project } from './project.js';
export { freePort, serve } from './serve.js';
