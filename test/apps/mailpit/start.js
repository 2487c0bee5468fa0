// Starts Mailpit, prints its addresses, and runs until Ctrl-C. It needs `mailpit` or `micromamba` on the PATH.
import { install, start } from './site.js';

const missing = await install();
if (missing) throw new Error(missing);
const { url, smtpPort, stop } = await start(process.cwd());
console.log(`API: ${url}\nSMTP: 127.0.0.1:${smtpPort}`);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, stop);
