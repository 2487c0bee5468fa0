// npm start: sets the project up and runs the demo. Arguments go to `taskrun demo`.
import { node } from './lib/commands.js';
import { setUp } from './lib/setup.js';

await setUp();
// Ctrl-C reaches the demo too, which needs a moment to finish its reports.
process.on('SIGINT', () => {});
process.exit(node('dist/cli/main.js', 'demo', ...process.argv.slice(2)));
