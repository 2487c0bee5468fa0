import type { StorageState } from '../../browser/context/storage-state.js';
import type { CheckContext } from '../../checks/definition.js';
import { raced } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { Session } from '../../core/step.js';
import { LONGEST_DURATION } from '../../core/values/duration.js';
import { type LoginId, readLogin, type SavedLogin, writeLogin } from './store.js';

/** Logins that stay in memory. The rest are read from disk again. */
const MOST_KEPT = 100;

/** How long a login that the site turned down is not tried again. A try for each row would lock the account. */
const COOLING_MS = 15 * 60_000;

/** One login, as it is handed to tasks. */
export interface Grant extends SavedLogin {
  /** `new` has yet to be seen working, so a site that refuses it would refuse another too. */
  standing: 'saved' | 'new' | 'working';
}

export interface Claim extends LoginId {
  account?: string;
  signal: AbortSignal;
  /** Logs in. Missing where only a person can. */
  logIn?(): Promise<StorageState>;
}

/** How `taskrun login` differs from a run. */
interface Manner {
  /** What is saved is not used. */
  afresh?: boolean;
  /** Lets a person log in at this address. */
  byHand?(url: string, session: Session, context: CheckContext): Promise<void>;
}

/** A login that failed. Until it has stood its time, tasks are given its error and do not try again. */
class Failed {
  constructor(
    readonly error: unknown,
    readonly standsUntil: number,
  ) {}
}

type Outcome = Grant | Failed | undefined;

/** The logins that a run's tasks share. One task logs in, or renews, while the others wait for it. */
export class Logins {
  private readonly grants = new Map<string, Promise<Outcome>>();

  constructor(
    private readonly folder: string,
    readonly manner: Manner = {},
  ) {}

  /** A login other than `refused`. Undefined when there is none, and no way to make one. */
  async get(claim: Claim, refused?: Grant): Promise<Grant | undefined> {
    const key = JSON.stringify([claim.name, claim.origin, claim.account]);
    for (;;) {
      const shared = this.grants.get(key);
      const outcome = shared && (await raced(shared, LONGEST_DURATION, claim.signal));
      if (this.grants.get(key) !== shared) continue;
      if (outcome instanceof Failed) {
        if (Date.now() < outcome.standsUntil) throw outcome.error;
      } else if (typeof outcome === 'object' && outcome !== refused && !hasNeverWorked(outcome))
        return outcome;

      const own = this.make(claim, refused).catch((error) => failureOf(error, claim.signal));
      this.grants.delete(key);
      this.grants.set(key, own);
      const [oldest = key] = this.grants.keys();
      if (this.grants.size > MOST_KEPT) this.grants.delete(oldest);
      const made = await own;
      if (made instanceof Failed) throw made.error;
      return made;
    }
  }

  /** Only a login that has been seen working replaces the one on disk. */
  async confirm(id: LoginId, grant: Grant): Promise<void> {
    if (grant.standing !== 'new') return;
    grant.standing = 'working';
    await writeLogin(this.folder, id, grant);
  }

  private async make(claim: Claim, refused?: Grant): Promise<Grant | undefined> {
    const { account, logIn } = claim;
    // Another process may have renewed it meanwhile.
    const saved = this.manner.afresh ? undefined : await readLogin(this.folder, claim);
    const isOurs = !saved?.account || !account || saved.account === account;
    if (saved && isOurs && (!refused || saved.savedAt > refused.savedAt))
      return { ...saved, standing: 'saved' };
    if (!logIn) return undefined;
    return { state: await logIn(), account, savedAt: new Date().toISOString(), standing: 'new' };
  }
}

function hasNeverWorked({ standing, savedAt }: Grant): boolean {
  return standing === 'new' && Date.now() > Date.parse(savedAt) + COOLING_MS;
}

/** A site that was down, or a task that ran out of time, says nothing about the credentials. */
function failureOf(error: unknown, signal: AbortSignal): Failed {
  const wasTurnedDown =
    error instanceof TaskError && error.status === 'failed' && !/^HTTP 5/.test(error.details.actual ?? '');
  return new Failed(error, wasTurnedDown && !signal.aborted ? Date.now() + COOLING_MS : 0);
}
