// A person at a browser of their own: real mouse and keyboard input, and no script in the page.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { findBrowser } from '../../dist/browser/launch/executable.js';

/** `cdp` is the address for `taskrun record --cdp`. */
export async function startOwnBrowser() {
  const profile = mkdtempSync(join(tmpdir(), 'taskrun-profile-'));
  const context = await chromium.launchPersistentContext(profile, {
    executablePath: await findBrowser(process.env.TASKRUN_BROWSER_PATH),
    args: ['--remote-debugging-port=0'],
  });
  const [port] = readFileSync(join(profile, 'DevToolsActivePort'), 'utf8').split('\n');
  const close = () =>
    context.close().then(() => rmSync(profile, { recursive: true, force: true, maxRetries: 3 }));
  return { context, cdp: `http://127.0.0.1:${port}`, close };
}

export function personAt(page) {
  const { keyboard } = page;
  return {
    page,
    click: (role, name) => page.getByRole(role, { name, exact: true }).first().click(),
    /** Clicks into a field, and types over what it holds. */
    async type(field, text) {
      await (typeof field === 'string' ? page.getByLabel(new RegExp(`^${field}\\W*$`)) : field).click();
      await keyboard.press('ControlOrMeta+a');
      await keyboard.type(text);
    },
    async upload(button, file) {
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button.click()]);
      await chooser.setFiles(file);
    },
    sees: (text) => page.getByText(text).first().waitFor(),
  };
}
