// Runs an app's flows through the built command and the proxy, and holds each verdict against the app's store.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { startApp } from './apps.js';
import { startProxy } from './proxy.js';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const TASKRUN = here('../../../dist/cli/main.js');

/**
 * An app's `flows.js` gives each spec an `isDone(stored, taskId, storedBefore)`. A spec whose job the app
 * will not do has `mustFailOn`, the words of the check that must fail.
 */
export async function openTrial(app) {
  const site = await startApp(app);
  const { FLOWS } = await import(`../${app}/flows.js`);
  const proxy = await startProxy(site.url);
  // The specs are copied, so that their locks last from run to run as a user's do, but not from trial to trial.
  const cwd = mkdtempSync(join(tmpdir(), `taskrun-${app}-flows-`));
  cpSync(here(`../${app}`), cwd, { recursive: true });
  writeFileSync(join(cwd, 'taskrun.config.yaml'), `baseUrl: ${proxy.url}\n`);
  let runs = 0;

  const flows = Object.entries(FLOWS).map(([name, flow]) => {
    const { ignoreRequests = [] } = parse(readFileSync(join(cwd, `${name}.yaml`), 'utf8'));
    return { ...flow, name, ignored: [ignoreRequests].flat() };
  });

  async function run(name, refusal) {
    await site.reset();
    const before = site.stored();
    const writes = proxy.watch(refusal);
    const out = join(cwd, 'reports', String(++runs));
    const began = performance.now();
    const { code, output } = await taskrun([`${name}.yaml`, '--out', out], cwd, site.secrets);
    const seconds = (performance.now() - began) / 1000;
    const { error, values } = resultIn(out);
    const isDone = FLOWS[name].isDone(site.stored(), values?.id, before);
    return { code, output, seconds, message: error?.message ?? '', isDone, writes };
  }

  async function close({ keepReports = false } = {}) {
    await proxy.stop();
    await site.stop();
    if (!keepReports) rmSync(cwd, { recursive: true, force: true });
  }

  return { cwd, flows, run, close };
}

export function taskrun(args, cwd, secrets) {
  const options = { cwd, env: { ...process.env, ...secrets, NO_COLOR: '1', GITHUB_ACTIONS: undefined } };
  return new Promise((ended) => {
    execFile(process.execPath, [TASKRUN, ...args], options, (error, stdout, stderr) =>
      ended({ code: error ? (error.code ?? error.signal) : 0, output: stdout + stderr }),
    );
  });
}

export function resultIn(out) {
  const file = join(out, 'latest/results.jsonl');
  const line = existsSync(file) && readFileSync(file, 'utf8').trim();
  return line ? JSON.parse(line) : {};
}
