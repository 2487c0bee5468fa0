import { NO_STATE, readState, replaceState, type StoredState } from '../../browser/stored-state.js';
import type { Visit } from '../../browser/visit.js';
import type { CheckContext } from '../../checks/definition.js';
import { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { Session } from '../../core/session.js';
import type { Scope } from '../../core/values/scope.js';
import type { TaskContext } from '../../machine/task-context.js';
import type { StepContext } from '../../steps/definition.js';
import { accountOf, runLoginFile } from './log-in.js';
import type { Claim, Grant, Logins } from './logins.js';
import { signOfLogout, wasSentToLogin, whyLoggedOut } from './validity.js';

/** How long `valid` is waited for when the price of giving up is only a new login. */
const RENEWABLE_PATIENCE_MS = 3000;

/** One session's user in one task. Their login is put in place, and checked, as they open their first page. */
export class User {
  /** The page on which the login was seen working. */
  home?: string;
  private grant?: Grant;
  private hasRenewed = false;

  constructor(
    readonly name: string,
    readonly session: Session,
    readonly visit: Visit,
    private readonly scope: Scope,
    private readonly task: TaskContext,
    private readonly logins: Logins,
  ) {}

  /** Whether taskrun can log this user in again by itself. */
  get isRenewable(): boolean {
    return this.session.login !== undefined && this.visit.owner !== 'person';
  }

  /** Opens `url` through `load`, renewing the login once if the site refuses it. */
  async enter(url: string, step: StepContext, load: () => Promise<void>): Promise<void> {
    const claim = this.claimAt(url, step);
    if (!this.grant && this.visit.owner !== 'person') await this.takeUp(claim, step, 'has not been saved');
    for (;;) {
      const isLastChance = !this.isRenewable || this.hasRenewed || this.grant?.standing === 'new';
      const why = await this.refusal(url, step, load, isLastChance);
      if (!why) break;
      if (this.grant?.standing === 'new') throw this.didNotWork(why);
      if (this.hasRenewed || this.visit.owner === 'person') throw this.lost(url, `no longer works: ${why}`);
      this.hasRenewed = true;
      await this.takeUp(claim, step, `no longer works: ${why}`, url);
    }
    this.home = url;
    if (this.grant) await this.logins.confirm(claim, this.grant);
  }

  /** Whether a later `goto` was turned away. Opening its page again repeats no action. */
  async wasTurnedAway(url: string, step: StepContext): Promise<boolean> {
    const { tab } = this.visit;
    await tab.settler.afterAction(step.deadline);
    if (tab.page.url() === url && tab.navigation.arrival.status !== 401) return false;
    return wasSentToLogin(this.visit, url) || (await signOfLogout(this.visit, step.deadline)) !== undefined;
  }

  async renew(step: StepContext): Promise<boolean> {
    if (!this.home || !this.isRenewable || this.hasRenewed) return false;
    this.hasRenewed = true;
    await this.takeUp(this.claimAt(this.home, step), step, 'has expired');
    return true;
  }

  async confirmRenewal(step: StepContext): Promise<void> {
    if (this.home && this.grant) await this.logins.confirm(this.claimAt(this.home, step), this.grant);
  }

  /** For checks on this user's page, or on another that stands in for it. */
  checkContext(signal = this.task.signal, visit = this.visit): CheckContext {
    const { judge, model, spec } = this.task;
    const deadline = new Deadline(spec.limits.step, signal);
    return { spec, visit, scope: this.scope, deadline, judge, model, noteFallback() {} };
  }

  /** The error for a login that `what`, such as "has not been saved". */
  lost(url: string, what: string): TaskError {
    const { name, session } = this;
    const start = `The login "${name}" for ${new URL(url).origin} ${what}.`;
    if (this.isRenewable) return new TaskError('LOGIN_EXPIRED', start, { at: session.at });
    const remedy =
      this.visit.owner === 'person'
        ? 'Log in there in your browser.'
        : `To log in by hand, run: taskrun login ${JSON.stringify(this.task.spec.path).replace(/^"([\w./-]+)"$/, '$1')}`;
    return new TaskError('LOGIN_LOST', `${start} ${remedy}`, { at: session.at });
  }

  private didNotWork(why: string): TaskError {
    const { valid, at } = this.session;
    const hint = valid
      ? ''
      : ' If it does so for someone who is logged in too, give the session a "valid" check.';
    return new TaskError('LOGIN_FAILED', `Logging in as ${this.name} did not work: ${why}.${hint}`, { at });
  }

  /** Loads the page, and says why the user is not logged in on it. */
  private async refusal(
    url: string,
    step: StepContext,
    load: () => Promise<void>,
    isLastChance: boolean,
  ): Promise<string | undefined> {
    const trouble = await load().then(
      () => undefined,
      (error: unknown) => {
        const { status = 0 } = this.visit.tab.navigation.arrival;
        if (error instanceof TaskError && error.code === 'HTTP_ERROR' && [401, 403].includes(status))
          return error;
        throw error;
      },
    );
    // Sites say 403 both to a stranger and to a user who lacks a right. A new login tells which.
    if (trouble && isLastChance && this.visit.tab.navigation.arrival.status === 403) throw trouble;
    if (trouble) return trouble.message.replace(/\.$/, '');
    const why = await whyLoggedOut(
      this.session,
      url,
      this.checkContext(),
      isLastChance ? undefined : RENEWABLE_PATIENCE_MS,
    );
    step.restartClock();
    return why;
  }

  private async takeUp(
    claim: Claim & { url: string },
    step: StepContext,
    trouble: string,
    url = claim.url,
  ): Promise<void> {
    const grant = await this.logins.get(claim, this.grant);
    if (!grant) throw this.lost(url, trouble);
    if (this.grant) step.note(`The login "${this.name}" had expired, and was renewed.`);
    this.grant = grant;
    step.restartClock();
    await replaceState(this.visit, grant.state, step.deadline);
    // What the page was refused as it loaded with the old login, it will ask for again.
    const { entries, deeds, dealtWith } = this.visit.requests;
    for (const entry of entries) if (!deeds[entry.deed]?.isInput) dealtWith.add(entry);
    this.visit.tab.beginAction();
  }

  private claimAt(url: string, step: StepContext): Claim & { url: string } {
    const { name, session, scope, task, visit } = this;
    const { login } = session;
    const { byHand } = this.logins.manner;
    const id = { name, origin: new URL(url).origin };
    const perform = login
      ? () => runLoginFile(login, session, id, scope, task)
      : byHand && (() => byHand(url, session, this.checkContext()));
    const logIn = async (perform: () => Promise<void>): Promise<StoredState> => {
      await replaceState(visit, NO_STATE, this.checkContext().deadline);
      await perform();
      const { deadline } = this.checkContext();
      // The last click may have started the request that brings the token.
      await visit.tab.settler.beforeRead(deadline.within(deadline.left / 2));
      step.note(`Logged in as ${name}.`);
      return readState(visit, deadline);
    };
    const account = accountOf(session, scope);
    return { ...id, url, account, signal: task.signal, logIn: perform && (() => logIn(perform)) };
  }
}
