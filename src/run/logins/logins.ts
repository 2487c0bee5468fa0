import type { StoredState } from '../../browser/stored-state.js';
import type { CheckContext } from '../../checks/definition.js';
import { raced, TIMED_OUT } from '../../core/deadline.js';
import { LONGEST_DURATION } from '../../core/duration.js';
import { TaskError } from '../../core/errors.js';
import type { Session } from '../../core/session.js';
import { type LoginId, readLogin, type SavedLogin, writeLogin } from './store.js';

/** Logins that stay in memory. The rest are read from disk again. */
const MOST_KEPT = 100;

/** One login, as it is handed to tasks. */
export interface Grant extends SavedLogin {
  /** `new` has yet to be seen working, so a site that refuses it would refuse another too. */
  standing: 'saved' | 'new' | 'working';
}

export interface Claim extends LoginId {
  account?: string;
  signal: AbortSignal;
  /** Logs in. Missing where only a person can. */
  logIn?(): Promise<StoredState>;
}

/** How `taskrun login` differs from a run. */
interface Manner {
  /** What is saved is not used. */
  afresh?: boolean;
  /** Lets a person log in at this address. */
  byHand?(url: string, session: Session, context: CheckContext): Promise<void>;
}

/** Trouble that belongs to the task that was logging in, so the next one tries for itself. */
class OwnTrouble {
  constructor(readonly error: unknown) {}
}

/** The logins that a run's tasks share. One task logs in, or renews, while the others wait for it. */
export class Logins {
  private readonly grants = new Map<string, Promise<Grant | undefined>>();

  constructor(
    private readonly folder: string,
    readonly manner: Manner = {},
  ) {}

  /** A login other than `refused`. Undefined when there is none, and no way to make one. */
  async get(claim: Claim, refused?: Grant): Promise<Grant | undefined> {
    const key = JSON.stringify([claim.name, claim.origin, claim.account]);
    for (;;) {
      const shared = this.grants.get(key);
      const grant = shared && (await this.outcomeOf(shared, claim));
      if (this.grants.get(key) !== shared) continue;
      if (grant && grant !== refused) return grant;

      const own = this.make(claim, refused);
      this.grants.delete(key);
      this.grants.set(key, own);
      const [oldest = key] = this.grants.keys();
      if (this.grants.size > MOST_KEPT) this.grants.delete(oldest);
      return own.catch((thrown) => Promise.reject(thrown instanceof OwnTrouble ? thrown.error : thrown));
    }
  }

  /** Only a login that has been seen working replaces the one on disk. */
  async confirm(id: LoginId, grant: Grant): Promise<void> {
    if (grant.standing !== 'new') return;
    grant.standing = 'working';
    await writeLogin(this.folder, id, grant);
  }

  private async outcomeOf(shared: Promise<Grant | undefined>, { signal }: Claim): Promise<Grant | undefined> {
    const settled = shared.catch((thrown) =>
      thrown instanceof OwnTrouble ? undefined : Promise.reject(thrown),
    );
    const outcome = await raced(settled, LONGEST_DURATION, signal);
    return outcome === TIMED_OUT ? undefined : outcome;
  }

  private async make(claim: Claim, refused?: Grant): Promise<Grant | undefined> {
    const { account, logIn, signal } = claim;
    // Another process may have renewed it meanwhile.
    const saved = this.manner.afresh ? undefined : await readLogin(this.folder, claim);
    const isOurs = !saved?.account || !account || saved.account === account;
    if (saved && isOurs && (!refused || saved.savedAt > refused.savedAt))
      return { ...saved, standing: 'saved' };
    if (!logIn) return undefined;
    try {
      const state = await logIn();
      return { state, account, savedAt: new Date().toISOString(), standing: 'new' };
    } catch (error) {
      // A login that the site turned down stands for the whole run: trying it for each row would lock the account.
      const wasTurnedDown = error instanceof TaskError && error.status === 'failed' && !signal.aborted;
      throw wasTurnedDown ? error : new OwnTrouble(error);
    }
  }
}
