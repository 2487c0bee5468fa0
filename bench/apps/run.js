// Runs the flows of four real applications, healthy and then with each write refused. Exits 1 on any miss.
// Usage: node bench/apps/run.js --help
import { Command, InvalidArgumentError, Option } from 'commander';
import { APPS } from '../../test/apps/harness/apps.js';
import { REFUSALS } from '../../test/apps/harness/proxy.js';
import { openTrial } from '../../test/apps/harness/trial.js';
import { measure } from './measure.js';
import { misses, table } from './summary.js';

const WAYS = Object.keys(REFUSALS);

function positive(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(text);
}

const command = new Command('node bench/apps/run.js')
  .addOption(new Option('--app <names...>', 'which apps').choices(APPS).default(APPS, 'all'))
  .option('--flow <names...>', 'which of their flows, by file name less its ending')
  .option('--repeats <count>', 'healthy runs of each flow', positive, 20)
  .addOption(new Option('--only <part>', 'one part').choices(['healthy', 'refused']))
  .addOption(new Option('--ways <ways...>', 'which refusals').choices(WAYS).default(WAYS, 'all'))
  .option('--verbose', 'print the message of every red run')
  .parse();
const options = command.opts();

// Ending by `exit` lets the apps' processes be stopped.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));

function show(title, { label, outcome, seconds, isMiss, output, message }) {
  console.error(`${isMiss ? 'MISS' : 'ok  '} ${title}, ${label}: ${outcome} (${seconds.toFixed(1)} s)`);
  const detail = isMiss ? output : options.verbose && message;
  if (detail) console.error(detail.trimEnd().replace(/^/gm, '       '));
}

const flows = [];
for (const app of options.app) {
  const trial = await openTrial(app);
  let keepReports = false;
  try {
    for (const flow of trial.flows.filter(({ name }) => options.flow?.includes(name) ?? true)) {
      const [title, runs] = [`${app}/${flow.name}`, []];
      for await (const run of measure(trial, flow, options)) {
        show(title, run);
        runs.push(run);
        keepReports ||= run.isMiss;
      }
      if (runs.length > 0) flows.push({ ...flow, title, runs });
    }
  } finally {
    await trial.close({ keepReports });
    if (keepReports) console.error(`The reports of ${app} are kept in ${trial.cwd}`);
  }
}
if (flows.length === 0) command.error('No flow was run.');

const missed = misses(flows);
console.table(table(flows));
console.log(missed.length > 0 ? `The target is missed:\n${missed.join('\n')}` : 'No run missed the target.');
if (missed.length > 0) process.exitCode = 1;
