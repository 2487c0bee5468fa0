// Records twelve jobs on real applications, then replays each unedited: on fresh data, and with its write refused.
// Usage: node bench/record/run.js [--codegen] [--show] [APP or JOB…]
import { parseArgs } from 'node:util';
import { startApp } from '../../test/apps/harness/apps.js';
import { startProxy } from '../../test/apps/harness/proxy.js';
import { ID, JOBS } from './jobs.js';
import { codegen, taskrun } from './recorders.js';

const flag = { type: 'boolean' };
const { values, positionals } = parseArgs({ options: { codegen: flag, show: flag }, allowPositionals: true });
const recorder = values.codegen ? codegen : taskrun;
const totals = { jobs: 0, replayed: 0, red: 0 };

async function measure(site, proxy, url, job, isDone) {
  const onFreshData = async (work, refusal) => {
    await site.reset();
    const [before, writes] = [site.stored(), proxy.watch(refusal)];
    const outcome = await work();
    return { ...outcome, writes, isDone: isDone(site.stored(), ID, before) };
  };
  const { text, replay } = await onFreshData(() => recorder(url, job, site.secrets ?? {}));
  if (values.show) console.log(text);
  const healthy = await onFreshData(replay);
  if (!healthy.isGreen) return `does not replay\n${healthy.output}`;
  if (!healthy.isDone) return 'green, and the job was not done';
  totals.replayed++;
  site.loseWrites?.(true);
  const last = healthy.writes.findLast(({ path }) => !path.startsWith('/settings'));
  const refused = await onFreshData(replay, !site.loseWrites && { ...last, way: 500 });
  site.loseWrites?.(false);
  totals.red += refused.isGreen ? 0 : 1;
  return `replays; with its write refused it is ${refused.isGreen ? 'GREEN' : 'red'}`;
}

for (const [app, { path, ...jobs }] of Object.entries(JOBS)) {
  const isWanted = (name) =>
    positionals.length === 0 || positionals.includes(app) || positionals.includes(name);
  const names = Object.keys(jobs).filter(isWanted);
  if (names.length === 0) continue;
  const [site, { FLOWS }] = await Promise.all([startApp(app), import(`../../test/apps/${app}/flows.js`)]);
  const proxy = await startProxy(site.url);
  for (const name of names) {
    totals.jobs++;
    const outcome = await measure(site, proxy, proxy.url + path, jobs[name], FLOWS[name].isDone).catch(
      (error) => `could not be recorded: ${error.message}`,
    );
    console.log(`${app} ${name}: ${outcome}`);
  }
  await proxy.stop();
  await site.stop();
}
console.log(
  `${totals.replayed} of ${totals.jobs} replay unedited. ${totals.red} of those go red when the write is refused.`,
);
