import { readFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, totalmem, type } from 'node:os';
import { basename } from 'node:path';
import { chromium } from 'playwright';
import { here } from './paths.js';

export const versionIn = (folder) => JSON.parse(readFileSync(here(`${folder}/package.json`), 'utf8')).version;

export async function describeMachine(executablePath, peerVersions) {
  const browser = await chromium.launch({ executablePath });
  const versions = [
    `Node ${process.versions.node}`,
    `${basename(executablePath ?? "Playwright's Chromium")} ${browser.version()}`,
    `taskrun ${versionIn('../..')}`,
    `Playwright ${versionIn('../../node_modules/playwright')}`,
    ...peerVersions,
  ];
  await browser.close();
  const hardware = `${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB`;
  return `${hardware}, ${type()}, load ${loadavg()[0].toFixed(1)} at the start.\n${versions.join(', ')}.\n`;
}
