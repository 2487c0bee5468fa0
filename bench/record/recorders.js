// Each recorder watches a person do a job, and gives what it wrote with a way to replay that.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { personAt, startOwnBrowser } from '../../test/support/person.js';
import { TASKRUN } from '../peers/paths.js';

const STEP_MS = 15_000;
const APPS = fileURLToPath(new URL('../../test/apps/streamlit', import.meta.url));

function start(args, cwd, env) {
  const child = spawn(process.execPath, [TASKRUN, ...args], { cwd, env: { ...process.env, ...env } });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  return { child, ended: once(child, 'close').then(([code]) => ({ isGreen: code === 0, output })) };
}

async function withBrowser(work) {
  const browser = await startOwnBrowser();
  browser.context.setDefaultTimeout(STEP_MS);
  return work(browser).finally(browser.close);
}

export const taskrun = (url, job, secrets) =>
  withBrowser(async ({ context, cdp }) => {
    const cwd = mkdtempSync(join(tmpdir(), 'taskrun-recorded-'));
    process.once('exit', () => rmSync(cwd, { recursive: true }));
    const opening = context.waitForEvent('page');
    const { child, ended } = start(['record', url, '--save', 'job.yaml', '--cdp', cdp], cwd);
    await once(child.stdout, 'data');
    await job(personAt(await opening), secrets).finally(() => child.kill('SIGINT'));
    const { isGreen, output } = await ended;
    if (!isGreen) throw new Error(output);
    const text = readFileSync(join(cwd, 'job.yaml'), 'utf8');
    if (Object.values(secrets).some((secret) => (text + output).includes(secret)))
      throw new Error('A password was written.');
    // They are listed in the order in which they were typed.
    const env = Object.fromEntries(
      (parse(text).secrets ?? []).map((name, index) => [name, Object.values(secrets)[index]]),
    );
    return { text, replay: () => start(['job.yaml', '--frozen'], cwd, env).ended };
  });

/** Codegen's window cannot be driven, so this uses the private call behind it, as Playwright's MCP server does. */
export const codegen = (url, job, secrets) =>
  withBrowser(async ({ context }) => {
    const lines = [];
    const replaceLast = (_page, _action, code) => code && lines.splice(-1, 1, code);
    await context._startRecording(
      { language: 'javascript' },
      {
        actionAdded: (_page, _action, code) => lines.push(code),
        actionUpdated: replaceLast,
        signalAdded: replaceLast,
      },
    );
    const [page] = context.pages();
    await page.goto(url);
    await job(personAt(page), secrets);
    await context._stopRecording();
    const text = lines.join('\n');
    const replay = () =>
      withBrowser(async ({ context: fresh }) => {
        const [own] = fresh.pages();
        // It writes an upload's bare name.
        process.chdir(APPS);
        if (!text.includes('goto(')) await own.goto(url);
        await new (async () => {}).constructor('page', text)(own);
        await own.waitForLoadState('networkidle');
        return { isGreen: true, output: '' };
      }).catch((error) => ({ isGreen: false, output: error.message }));
    return { text, replay };
  });
