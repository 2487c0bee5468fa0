import type { StorageState } from '../../browser/context/storage-state.js';
import type { CheckContext } from '../../checks/definition.js';
import { raced } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { Session } from '../../core/step.js';
import { LONGEST_DURATION } from '../../core/values/duration.js';
import { LOGIN_COOLDOWN_MS } from '../../core/waits/run.js';
import { type LoginId, readLogin, type SavedLogin, writeLogin } from './store.js';

/** Logins that stay in memory. The rest are read from disk again. */
const MAX_IN_MEMORY = 100;

/** One login, as it is handed to tasks. */
export interface SharedLogin extends SavedLogin {
  /** A `new` login has not been seen working yet. If the site refuses it, it would refuse another too. */
  status: 'saved' | 'new' | 'working';
}

export interface LoginRequest extends LoginId {
  url: string;
  account?: string;
  signal: AbortSignal;
  /** Logs in. Missing where only a person can. */
  logIn?(): Promise<StorageState>;
}

/** How `taskrun login` differs from a run. */
interface LoginOptions {
  ignoreSaved?: boolean;
  /** Lets a person log in at this address. */
  byHand?(url: string, session: Session, context: CheckContext): Promise<void>;
}

/** A login that failed. Until `retryAt`, tasks get its error and do not try again. */
class Failed {
  constructor(
    readonly error: unknown,
    readonly retryAt: number,
  ) {}
}

type Outcome = SharedLogin | Failed | undefined;

/** The logins that a run's tasks share. One task logs in, or renews, while the others wait for it. */
export class Logins {
  private readonly logins = new Map<string, Promise<Outcome>>();

  constructor(
    private readonly folder: string,
    readonly options: LoginOptions = {},
  ) {}

  /** A login other than `refused`. Undefined when there is none, and no way to make one. */
  async get(request: LoginRequest, refused?: SharedLogin): Promise<SharedLogin | undefined> {
    const key = JSON.stringify([request.name, request.origin, request.account]);
    for (;;) {
      const shared = this.logins.get(key);
      const outcome = shared && (await raced(shared, LONGEST_DURATION, request.signal));
      if (this.logins.get(key) !== shared) continue;
      if (outcome instanceof Failed) {
        if (Date.now() < outcome.retryAt) throw outcome.error;
      } else if (typeof outcome === 'object' && outcome !== refused && !hasNeverWorked(outcome))
        return outcome;

      const own = this.make(request, refused).catch((error) => failureOf(error, request.signal));
      this.logins.delete(key);
      this.logins.set(key, own);
      const [oldest = key] = this.logins.keys();
      if (this.logins.size > MAX_IN_MEMORY) this.logins.delete(oldest);
      const made = await own;
      if (made instanceof Failed) throw made.error;
      return made;
    }
  }

  /** Only a login that has been seen working replaces the one on disk. */
  async confirm(id: LoginId, login: SharedLogin): Promise<void> {
    if (login.status !== 'new') return;
    login.status = 'working';
    await writeLogin(this.folder, id, login);
  }

  private async make(request: LoginRequest, refused?: SharedLogin): Promise<SharedLogin | undefined> {
    const { account, logIn } = request;
    // Another process may have renewed it meanwhile.
    const saved = this.options.ignoreSaved ? undefined : await readLogin(this.folder, request);
    const isOurs = !saved?.account || !account || saved.account === account;
    if (saved && isOurs && (!refused || saved.savedAt > refused.savedAt))
      return { ...saved, status: 'saved' };
    if (!logIn) return undefined;
    return { state: await logIn(), account, savedAt: new Date().toISOString(), status: 'new' };
  }
}

function hasNeverWorked({ status, savedAt }: SharedLogin): boolean {
  return status === 'new' && Date.now() > Date.parse(savedAt) + LOGIN_COOLDOWN_MS;
}

/** A site that was down, or a task that ran out of time, says nothing about the credentials. */
function failureOf(error: unknown, signal: AbortSignal): Failed {
  const wasRejected =
    error instanceof TaskError && error.status === 'failed' && !/^HTTP 5/.test(error.details.actual ?? '');
  return new Failed(error, wasRejected && !signal.aborted ? Date.now() + LOGIN_COOLDOWN_MS : 0);
}
