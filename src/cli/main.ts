#!/usr/bin/env node
// Starts the command's bundle. Compiling it and Playwright is most of start-up, so their compiled code is cached.
import { builtFile } from '../core/package.js';
import { CachingLoader } from './code-cache/loader.js';
import { limitHeapGrowth } from './heap-growth.js';

const PLAYWRIGHT_BUNDLES = /[\\/]playwright-core[\\/]lib[\\/]\w+Bundle\.js$/;
/** V8 drops compiled code that has not run for a while, so a long process saves its own early. */
const SAVE_AFTER_MS = 10_000;

const loader = new CachingLoader();
loader.takeOver(PLAYWRIGHT_BUNDLES);

let command = 'help';
const saveAtExit = (code: number) => loader.save(`${command} ${code}`);
process.on('exit', saveAtExit);
setTimeout(() => {
  process.off('exit', saveAtExit);
  loader.save(command);
  void limitHeapGrowth();
}, SAVE_AFTER_MS).unref();

const { start } = loader.load(builtFile('command/taskrun.cjs')) as typeof import('./start.js');
void start((name) => {
  command = name;
});
