import { Argument, Option } from 'commander';
import { UsageError } from '../../core/errors.js';
import { type CommandDefinition, EXIT } from '../command.js';
import { OUT_OPTION, projectOptions, SPEC_OPTIONS, type SpecFlags } from '../options.js';
import { type OutFlags, storedRuns } from '../stored-runs.js';

export const auditCommand: CommandDefinition<
  SpecFlags & OutFlags & { run?: string; verbose?: boolean; live?: boolean; repeatActions?: boolean }
> = {
  name: 'audit',
  description: "mutate a passed run's data, and show what the specs would still accept",
  argument: new Argument('[files...]', 'spec files, folders or globs (default: those of the newest run)'),
  options: [
    new Option('--run <run>', "a run's id or folder (default: each spec's newest passed run)"),
    new Option('--verbose', 'also list the mutations that are caught'),
    new Option('--live', 'run each spec again for each write, and hold that write back').conflicts('run'),
    new Option('--repeat-actions', 'let --live do the actions of a spec that is not `repeatable` again'),
    OUT_OPTION,
    ...SPEC_OPTIONS,
  ],
  async action(paths, { run: named, verbose, live, repeatActions, ...flags }) {
    if (live)
      return (await import('../live-audit.js')).runLiveAudit(projectOptions(paths, flags), repeatActions);
    const { auditSpec, describeAudit, describeTotals, RunFinder, withOutcome } = await import(
      '../../audit/index.js'
    );
    const { loadProject } = await import('../../spec/index.js');
    const { listRuns } = await import('../../report/index.js');
    const load = (files: string[]) => loadProject({ ...projectOptions(files, flags), purpose: 'inspect' });

    const given = paths.length > 0 ? await load(paths) : undefined;
    const runs = given ? await listRuns(given.settings.out) : (await storedRuns(flags)).runs;
    const finder = new RunFinder(
      named ? [runs.find(({ id }) => id === named)?.dir ?? named] : runs.map(({ dir }) => dir).reverse(),
    );
    const newest = given ? undefined : await finder.newest();
    if (!given && !newest)
      throw new UsageError('There is no run to audit. Run the specs first, as in `taskrun specs`.');
    const { specs } = given ?? (await load([...new Set(newest?.entries.map(({ spec }) => spec))].sort()));

    const audits = [];
    for (const spec of specs) {
      const audit = await auditSpec(spec, await finder.newest(spec.path));
      console.log(describeAudit(audit, { verbose }));
      audits.push(audit);
    }
    console.log(describeTotals(audits));
    if (withOutcome(audits, 'survived').length > 0) return EXIT.failed;
    const isUnjudged =
      withOutcome(audits, 'undecided').length > 0 ||
      audits.some(({ notAudited }) => notAudited && !notAudited.hasNoData) ||
      audits.every(({ notAudited }) => notAudited);
    return isUnjudged ? EXIT.error : EXIT.ok;
  },
};
