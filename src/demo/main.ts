// The demo site as a program, for the `server` of taskrun.config.yaml: node dist/demo/main.js PORT
import { messageOf } from '../core/errors.js';
import { startDemoSite } from './index.js';

try {
  const site = await startDemoSite(Number(process.argv[2] ?? 0));
  console.log(`The demo site is at ${site.url}`);
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
