// Starts each version of each family, and saves its pages as they were drawn: node capture.js FOLDER [FAMILY…]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from '@playwright/test';
import { chromium } from 'playwright';
import { findBrowser } from '../../dist/browser/launch/executable.js';
import { actionOf, FAMILIES } from './families.js';

const PORT = 18731;
const [given, ...names] = process.argv.slice(2);
if (!given) throw new Error('Name a folder outside the project, for the applications and their pages.');
const folder = resolve(given);
mkdirSync(folder, { recursive: true });

/** Runs in the page. Marks what each target is, and gives the page with its styles and without its scripts. */
function snapshot(targets) {
  for (const [name, selector] of targets) {
    for (const element of document.querySelectorAll(selector)) {
      element.setAttribute('bench', `${element.getAttribute('bench') ?? '|'}${name}|`);
    }
  }
  const rulesOf = (sheet) =>
    [...sheet.cssRules].map((rule) => (rule.styleSheet ? rulesOf(rule.styleSheet) : rule.cssText)).join('\n');
  const css = [...document.styleSheets]
    .map((sheet) => `@media ${sheet.media.mediaText || 'all'} {${rulesOf(sheet)}}`)
    .join('\n');
  for (const box of document.querySelectorAll('input:checked')) box.setAttribute('checked', '');
  for (const element of document.querySelectorAll('script, noscript, style, link')) element.remove();
  document.head.append(Object.assign(document.createElement('style'), { textContent: css }));
  return { path: location.pathname, html: `<!doctype html>${document.documentElement.outerHTML}` };
}

const browser = await chromium.launch({ executablePath: await findBrowser() });
for (const family of names.length > 0 ? names : Object.keys(FAMILIES)) {
  const { redesigns, start, pages } = FAMILIES[family];
  const saved = {};
  for (const version of new Set(redesigns.flat())) {
    const { command, cwd, env } = start(version, { folder, port: PORT });
    const server = spawn(command[0], command.slice(1), {
      cwd,
      env: { ...process.env, ...env },
      stdio: 'ignore',
    });
    const page = await browser.newPage({ baseURL: `http://127.0.0.1:${PORT}` });
    try {
      await page.route(
        (url) => url.hostname !== '127.0.0.1',
        (route) => route.abort(),
      );
      await expect(() => page.request.get('/')).toPass({ timeout: 60_000 });
      for (const [name, { path, prepare, targets }] of Object.entries(pages)) {
        await page.goto(path, { waitUntil: 'networkidle', timeout: 120_000 });
        await prepare?.(page);
        await page.waitForLoadState('networkidle');
        const selectors = Object.entries(targets).map(([label, target]) => [
          label,
          actionOf(target).selector,
        ]);
        saved[`${version} ${name}`] = await page.evaluate(snapshot, selectors);
      }
      console.log(`${family} ${version}`);
    } finally {
      await page.close();
      server.kill();
      await once(server, 'exit');
    }
  }
  writeFileSync(join(folder, `${family}.json`), JSON.stringify(saved));
}
await browser.close();
