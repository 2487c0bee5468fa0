// Starts one of the real applications on loopback with fresh data, prints its address, and runs until Ctrl-C.
// Usage: node bench/apps/start.js django|react-admin|streamlit|node-red
import { startApp } from '../../test/apps/harness/apps.js';

const site = await startApp(process.argv[2]);
console.log(site.url);
for (const [name, value] of Object.entries(site.secrets ?? {})) console.log(`${name}=${value}`);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, site.stop);
