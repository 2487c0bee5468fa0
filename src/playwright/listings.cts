// Lists the specs once, in Playwright's runner. Each worker declares the tests again, from what the runner found.
import childProcess = require('node:child_process');
import crypto = require('node:crypto');
import fs = require('node:fs');
import os = require('node:os');
import path = require('node:path');

import type { Listing, Selection } from './options.js' with { 'resolution-mode': 'import' };

/** Workers inherit the runner's environment, which has no room for the listings themselves. */
const FOLDER = 'TASKRUN_LISTINGS';

let ownFolder: string | undefined;

function listNow(selection: string): { stdout: string; stderr: string } {
  const options = { input: selection, encoding: 'utf8', maxBuffer: Infinity } as const;
  const ended = childProcess.spawnSync(process.execPath, [path.join(__dirname, 'list.js')], options);
  if (ended.status !== 0) throw ended.error ?? new Error(ended.stderr.trim());
  return ended;
}

function openFolder(): string {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'taskrun-listings-'));
  process.once('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  process.env[FOLDER] = folder;
  return folder;
}

function list(selection: Selection): Listing[] {
  const text = JSON.stringify(selection);
  const name = crypto.createHash('sha256').update(process.cwd()).update(text).digest('hex');
  if (process.env.TEST_WORKER_INDEX !== undefined) {
    // In UI mode, another process than the runner loads the tests, and leaves nothing.
    const file = process.env[FOLDER] && path.join(process.env[FOLDER], name);
    return JSON.parse(file && fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : listNow(text).stdout);
  }
  const { stdout, stderr } = listNow(text);
  process.stderr.write(stderr);
  ownFolder ??= openFolder();
  fs.writeFileSync(path.join(ownFolder, name), stdout);
  return JSON.parse(stdout);
}

export = { list };
