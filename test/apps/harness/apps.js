// The real applications. Each has a folder with a `site.js` that installs and starts it.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const APPS = ['django', 'react-admin', 'streamlit', 'node-red'];

/**
 * Installs the app if need be, and starts it on fresh data. `stored()` reads what it has kept. `reset()` brings
 * that back to the start.
 */
export async function startApp(name) {
  if (!APPS.includes(name)) throw new Error(`There is no app "${name}". Choose from ${APPS.join(', ')}.`);
  const { install, start } = await import(`../${name}/site.js`);
  const missing = await install();
  if (missing) throw new Error(missing);

  const dir = mkdtempSync(join(tmpdir(), `taskrun-${name}-`));
  const remove = () => rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
  const site = await start(dir).catch((error) => {
    remove();
    throw error;
  });
  return { ...site, stop: () => site.stop().then(remove) };
}
