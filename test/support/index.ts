export { launch, taskrun } from './command.js';
export { freePort } from './free-port.js';
export { project } from './project.js';
export { serve } from './serve.js';
