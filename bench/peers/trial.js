// One run of one runner: a whole process, timed, and then held against what the site heard.
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright';
import { startModel } from './model/server.js';
import { timeProcess } from './time-process.js';

/** Settings of the caller's that would change what a runner does, slow Node's start, or reach a real model. */
const FOREIGN =
  /^(NODE_|TASKRUN_(?!BROWSER_PATH)|OPENAI_|MIDSCENE_|CRAWLEE_|BROWSERBASE_|BROWSER_USE_|GITHUB_|CI$)/;

/** `given` names the files that stay in `cwd`. Whatever else an earlier run left there is removed first. */
export async function trial({ runner, cwd, given }, { site, hears, browser }) {
  for (const name of readdirSync(cwd))
    if (!given.includes(name) && !runner.keeps?.includes(name)) rmSync(join(cwd, name), { recursive: true });
  site.heard.length = 0;
  const model = runner.answer && (await startModel(runner.answer, runner.latencyMs ?? 0));
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !FOREIGN.test(name))),
    BENCH_SITE: site.url,
    // With no path, Playwright starts its own browser. Runners that do not use Playwright need the file.
    BENCH_BROWSER: browser,
    BENCH_BROWSER_FILE: browser ?? chromium.executablePath(),
    ...(model && { OPENAI_BASE_URL: model.url, OPENAI_API_KEY: 'stand-in', TASKRUN_MODEL: 'stand-in' }),
    ...runner.env,
  };
  const { seconds, ending, output } = await timeProcess(runner, cwd, env);
  model?.stop();

  if (model?.faults.length > 0) throw new Error(`The stand-in could not answer: ${model.faults[0]}`);
  if (ending !== 0) throw new Error(`It ended with ${ending}.\n${output.slice(-2000)}`);
  requireHeard(site.heard, hears);
  const missing = [runner.leaves ?? [], runner.keeps ?? []]
    .flat()
    .find((path) => !existsSync(join(cwd, path)));
  if (missing) throw new Error(`It left no ${missing}.`);
  return { seconds, calls: model?.calls, ...runner.inspect?.(cwd, output) };
}

function requireHeard(heard, wanted) {
  const missing = wanted.find((line) => !heard.includes(line));
  if (missing) throw new Error(`The site never heard ${missing}`);
  const extra = heard.find((line, index) => !wanted.includes(line) || heard.indexOf(line) < index);
  if (extra) throw new Error(`The site heard once too often: ${extra}`);
}
