// The temporary spec that `taskrun do` runs, and the spec that `--save` writes.

import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stringify } from 'yaml';
import { lockBeside } from '../core/files/file-name.js';
import type { PlannedStep } from '../core/plan.js';
import { readTarget, writeTarget } from '../core/target.js';
import { asTemplate, namesIn } from '../core/values/template.js';
import type { StoredPlans } from '../lock/stored-plans.js';
import { planTraitsOf } from '../planner/planned-step.js';
import { isTarget } from '../steps/spec-parts.js';
import { VERBS_BY_NAME } from '../verbs/index.js';

interface Goal {
  goal: string;
  url?: string;
  vars?: Record<string, string>;
}

/** Whether its arguments, as they are, are how a spec would write it. */
function isPlainStep(step: PlannedStep): boolean {
  const { text, readsResult } = planTraitsOf(step, VERBS_BY_NAME);
  return !(step.chosen || step.fromGoal || step.dates || readsResult || text === 'query' || text === 'words');
}

function toSpecStep(planned: PlannedStep, file: string): object {
  const { on, with: text = '', see, url, optional } = planned;
  const at = { file, line: 1, column: 1, source: '' };
  const args = planTraitsOf(planned, VERBS_BY_NAME).args(on && readTarget(on), text, { ...planned, at });
  const keys = Object.entries(args).map(([key, value]) => {
    const plain = isTarget(value) ? writeTarget(value) : value;
    return [key, Array.isArray(plain) && plain.length === 1 ? plain[0] : plain];
  });
  return { ...Object.fromEntries(keys), optional, expect: see || url ? { url, see } : undefined };
}

export class TempSpec {
  private readonly folder = mkdtempSync(join(tmpdir(), 'taskrun-do-'));
  readonly file = join(this.folder, 'do.yaml');
  private readonly spec: object;

  constructor({ goal, url, vars }: Goal) {
    const secrets = namesIn(`${goal} ${url}`).flatMap((name) => /^secrets\.(\w+)$/.exec(name)?.[1] ?? []);
    this.spec = {
      goal,
      url: url && existsSync(url) ? pathToFileURL(url).href : url,
      vars:
        vars && Object.fromEntries(Object.entries(vars).map(([name, value]) => [name, asTemplate(value)])),
      secrets: secrets.length > 0 ? [...new Set(secrets)] : undefined,
    };
    writeFileSync(this.file, stringify(this.spec));
  }

  /** Writes the plan as steps if possible, or else copies the lock file. Returns a message for the user. */
  saveAs(file: string): string {
    const lock = lockBeside(this.file);
    const stored: Record<string, StoredPlans> =
      (existsSync(lock) && JSON.parse(readFileSync(lock, 'utf8')).plans) || {};
    const plan = Object.values(stored)[0]?.plans[0];
    const isPlain = plan?.steps.length && !plan.onlyFor && plan.steps.every(isPlainStep);
    mkdirSync(dirname(file), { recursive: true });
    const steps = isPlain ? plan.steps.map((step) => toSpecStep(step, file)) : undefined;
    writeFileSync(file, stringify({ ...this.spec, steps }), { flag: 'wx' });
    if (!isPlain && existsSync(lock)) copyFileSync(lock, lockBeside(file));
    const form = isPlain ? 'with its steps' : 'with its plan in the lock file beside it';
    return `Wrote ${file}, ${form}. Add \`accept\` to say what done means, and it needs no model to be judged.`;
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}
