import { Argument, program } from 'commander';
import { actions } from './parts/actions.js';
import { django, reactAdmin } from './parts/apps.js';
import { download } from './parts/download.js';
import { grid } from './parts/grid.js';
import { interfaces, interfacesLarge } from './parts/interfaces.js';
import { lists } from './parts/lists.js';
import { report } from './parts/report.js';
import { rows } from './parts/rows.js';
import { startup } from './parts/startup.js';
import { suite } from './parts/suite.js';

const PARTS = {
  actions,
  'react-admin': reactAdmin,
  django,
  suite,
  rows,
  lists,
  grid,
  download,
  interfaces,
  'interfaces-large': interfacesLarge,
  startup,
  report,
};

/** The parts, runners and rounds that the command line asks for. */
export function readChoice() {
  const menu = Object.entries(PARTS).map(
    ([name, { runners }]) => `  ${name}: ${runners.map(({ id }) => id).join(', ')}`,
  );
  program
    .name('npm run bench --')
    .addArgument(new Argument('[parts...]', 'all by default').choices(Object.keys(PARTS)))
    .option('--runners <ids>', 'only these, with commas between', (ids) => ids.split(','))
    .option('--no-peers', 'leave out the runners that need installing')
    .option('--rounds <n>', 'for every runner (default: 5, fewer for slow ones)', Number)
    .option('--keep', "keep the files of each runner's last run")
    .addHelpText('after', `\nRunners:\n${menu.join('\n')}`)
    .parse();
  const { runners: ids, peers, rounds, keep } = program.opts();
  if (rounds !== undefined && !(Number.isInteger(rounds) && rounds > 0))
    program.error('--rounds takes a whole number above 0.');

  const isChosen = ({ id, needs }) => (!ids || ids.includes(id)) && (peers || !needs);
  const parts = (program.args.length > 0 ? [...new Set(program.args)] : Object.keys(PARTS))
    .map((name) => {
      const part = PARTS[name];
      return { name, part, runners: part.runners.filter(isChosen) };
    })
    .filter(({ runners }) => runners.length > 0);
  const unknown = ids?.find((id) => !parts.some(({ runners }) => runners.some((each) => each.id === id)));
  if (unknown !== undefined) program.error(`These parts have no runner "${unknown}". --help lists them.`);
  return { parts, rounds, keep };
}
