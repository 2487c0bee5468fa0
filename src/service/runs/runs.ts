import type { JsonObject } from '../../core/json.js';
import type { Spec } from '../../core/spec.js';
import { hookSpecsOf } from '../../run/hooks/run-hook.js';
import { runSpecs } from '../../run/index.js';
import { holdsCredentials } from '../credentials.js';
import { ServiceError } from '../errors.js';
import { refuseOwnersSecrets, type ServedFolder, type ServedSpec } from '../folder.js';
import type { SharedResources } from '../shared.js';
import { refuseNewHosts, varsFor } from './inputs.js';
import { NetworkGuard } from './network-guard.js';
import { Run } from './run.js';

/** Older runs are forgotten. Their folders stay. */
const MAX_RUNS_KEPT = 200;

export class Runs {
  private readonly known = new Map<string, Run>();
  private starting = 0;
  private isClosed = false;

  constructor(
    private readonly folder: ServedFolder,
    private readonly shared: SharedResources,
    private readonly limit: number,
  ) {}

  get all(): Run[] {
    return [...this.known.values()];
  }

  get running(): Run[] {
    return this.all.filter(({ status }) => status === 'running');
  }

  get(id: string): Run {
    const run = this.known.get(id);
    if (run) return run;
    throw new ServiceError('RUN_NOT_FOUND', `There is no run ${JSON.stringify(id)}.`);
  }

  async start(name: string, given: JsonObject): Promise<Run> {
    if (this.running.length + this.starting >= this.limit)
      throw new ServiceError(
        'TOO_MANY_RUNS',
        `The limit of ${this.limit} runs at once is reached. Wait for one to end, or raise --max-runs.`,
      );
    this.starting++;
    try {
      const run = await this.begin(await this.folder.find(name), given);
      this.known.set(run.id, run);
      for (const old of this.all.slice(0, -MAX_RUNS_KEPT))
        if (old.status !== 'running') this.known.delete(old.id);
      return run;
    } finally {
      this.starting--;
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const run of this.running) run.cancel();
    await Promise.all(this.running.map(({ ended }) => ended));
  }

  private async begin(served: ServedSpec, given: JsonObject): Promise<Run> {
    const { folder, shared } = this;
    const vars = varsFor(served, given);
    refuseOwnersSecrets(served.spec, 'This one was saved from a page: read it, then remove its first line.');
    const hasVars = Object.keys(vars).length > 0;
    const isCallers = hasVars || served.spec.confinement?.callerWrote === 'all';
    const secretFiles = isCallers ? await folder.secretFiles() : undefined;
    const { specs, settings } = await folder.load(served.path, { vars, secretFiles });

    const hooks = hookSpecsOf(settings);
    // What a setup saves may be a credential.
    const isGuarded = hasVars && (settings.setup || [...served.specs, ...hooks].some(holdsCredentials));
    const allowed = isGuarded ? allowedHostsOf([...served.specs, ...hooks]) : undefined;
    if (allowed)
      for (const [index, spec] of specs.entries()) refuseNewHosts(served.specs[index] ?? served.spec, spec);
    const confinement = { folder: folder.dir, callerWrote: 'vars', secretFiles } as const;
    const guard = new NetworkGuard(shared.browser, confinement, allowed);
    if (this.isClosed) throw new ServiceError('UNAVAILABLE', 'The service is stopping.');
    return new Run(served.path, guard.blocked, async (options) => {
      await Promise.all([shared.startServer(settings, specs), shared.browser.start(specs)]);
      const browserSource = hasVars ? guard : shared.browser;
      return runSpecs(specs, { ...settings, server: undefined }, { ...options, browserSource });
    });
  }
}

function allowedHostsOf(specs: Spec[]): Pick<Spec, 'hosts' | 'allow'> {
  return { hosts: specs.flatMap(({ hosts }) => hosts), allow: specs.flatMap(({ allow }) => allow) };
}
