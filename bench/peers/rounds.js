import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { trial } from './trial.js';

const ROUNDS = 5;

/**
 * Runs a part's runners in turn, round after round, and gives their runs by id.
 * A runner that once fails to do the job has an error and no runs.
 */
export async function runRounds(part, runners, { folder, rounds, site, browser }) {
  const seats = runners.map((runner) => seat(runner, part, join(folder, runner.id), site));
  const roundsOf = (runner) => rounds ?? runner.rounds ?? ROUNDS;
  const runs = {};
  const errors = {};
  // Round 0 is not counted. It fills the system's caches, and makes the lock or cache of those that keep one.
  for (let round = 0; round <= Math.max(...runners.map(roundsOf)); round++) {
    for (const each of round % 2 ? seats : seats.toReversed()) {
      const { id, warmsUp, keeps } = each.runner;
      if (errors[id] || round > roundsOf(each.runner) || (round === 0 && !warmsUp && !keeps)) continue;
      try {
        const run = await trial(each, { site, browser, hears: part.hears });
        if (round > 0) runs[id] = [...(runs[id] ?? []), run];
        console.error(`${round ? `round ${round}` : 'warm-up'}  ${id}  ${run.seconds.toFixed(2)} s`);
      } catch (error) {
        errors[id] = error;
        delete runs[id];
        console.error(`${id} did not do the job. ${error.message}\nIts files are in ${each.cwd}`);
      }
    }
  }
  return { runs, errors };
}

/** A runner keeps its folder for all rounds, since some cache compiled files by their paths. */
function seat(runner, part, cwd, site) {
  mkdirSync(cwd, { recursive: true });
  const files = { ...part.files?.(site.url), ...runner.files?.(site.url) };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  runner.prepare?.(cwd);
  return { runner, cwd, given: readdirSync(cwd) };
}
