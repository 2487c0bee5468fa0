import { NO_STATE, readState, replaceState, type StorageState } from '../../browser/context/storage-state.js';
import type { UserBrowser } from '../../browser/context/user-browser.js';
import type { CheckContext } from '../../checks/definition.js';
import { Deadline } from '../../core/deadline.js';
import { TaskError } from '../../core/errors.js';
import type { Session } from '../../core/step.js';
import type { Scope } from '../../core/values/scope.js';
import { VALID_BEFORE_RENEWAL_MS } from '../../core/waits/run.js';
import type { TaskContext } from '../../machine/task-context.js';
import type { StepContext } from '../../steps/context.js';
import { accountOf, runLoginFile } from './login-file.js';
import type { LoginRequest, Logins, SharedLogin } from './logins.js';
import { signOfLogout, wasSentToLogin, whyLoggedOut } from './validity.js';

/** One session's user in one task. Their login is put in place, and checked, as they open their first page. */
export class User {
  /** The page on which the login was seen working. */
  home?: string;
  private login?: SharedLogin;
  private hasRenewed = false;

  constructor(
    readonly name: string,
    readonly session: Session,
    readonly browser: UserBrowser,
    private readonly scope: Scope,
    private readonly task: TaskContext,
    private readonly logins: Logins,
  ) {}

  /** Whether taskrun can log this user in again by itself. */
  get isRenewable(): boolean {
    return this.session.login !== undefined && this.browser.owner !== 'person';
  }

  /** Opens `url` through `load`, renewing the login once if the site refuses it. */
  async enter(url: string, step: StepContext, load: () => Promise<void>): Promise<void> {
    const request = this.requestFor(url, step);
    if (!this.login && this.browser.owner !== 'person')
      await this.applyLogin(request, step, 'has not been saved');
    for (;;) {
      const isLastChance = !this.isRenewable || this.hasRenewed || this.login?.status === 'new';
      const why = await this.refusal(url, step, load, isLastChance);
      if (!why) break;
      if (this.login?.status === 'new') throw this.didNotWork(why);
      if (this.hasRenewed || this.browser.owner === 'person') throw this.lost(url, `no longer works: ${why}`);
      this.hasRenewed = true;
      await this.applyLogin(request, step, `no longer works: ${why}`);
    }
    this.home = url;
    if (this.login) await this.logins.confirm(request, this.login);
  }

  /** Whether a later `goto` met a login page. Opening its URL again repeats no action. */
  async wasLoggedOut(url: string, step: StepContext): Promise<boolean> {
    const { tab } = this.browser;
    await tab.settler.afterAction(step.deadline);
    if (tab.page.url() === url && tab.navigation.loaded.status !== 401) return false;
    return (
      wasSentToLogin(this.browser, url) || (await signOfLogout(this.browser, step.deadline)) !== undefined
    );
  }

  async renew(step: StepContext): Promise<boolean> {
    if (!this.home || !this.isRenewable || this.hasRenewed) return false;
    this.hasRenewed = true;
    await this.applyLogin(this.requestFor(this.home, step), step, 'has expired');
    return true;
  }

  async confirmRenewal(step: StepContext): Promise<void> {
    if (this.home && this.login) await this.logins.confirm(this.requestFor(this.home, step), this.login);
  }

  /** For checks on this user's page, or in another browser with the same login. */
  checkContext(signal = this.task.signal, browser = this.browser): CheckContext {
    const { judge, model, spec } = this.task;
    const deadline = new Deadline(spec.limits.step, signal);
    return { spec, browser, scope: this.scope, deadline, judge, model, noteFallback() {} };
  }

  /** The error for a login that `what`, such as "has not been saved". */
  lost(url: string, what: string): TaskError {
    const { name, session } = this;
    const start = `The login "${name}" for ${new URL(url).origin} ${what}.`;
    if (this.isRenewable) return new TaskError('LOGIN_EXPIRED', start, { at: session.at });
    const advice =
      this.browser.owner === 'person'
        ? 'Log in there in your browser.'
        : `To log in by hand, run: taskrun login ${JSON.stringify(this.task.spec.path).replace(/^"([\w./-]+)"$/, '$1')}`;
    return new TaskError('LOGIN_LOST', `${start} ${advice}`, { at: session.at });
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
    const httpError = await load().then(
      () => undefined,
      (error: unknown) => {
        const { status = 0 } = this.browser.tab.navigation.loaded;
        if (error instanceof TaskError && error.code === 'HTTP_ERROR' && [401, 403].includes(status))
          return error;
        throw error;
      },
    );
    // Sites say 403 both to a stranger and to a user who lacks a right. A new login tells which.
    if (httpError && isLastChance && this.browser.tab.navigation.loaded.status === 403) throw httpError;
    if (httpError) return httpError.message.replace(/\.$/, '');
    const why = await whyLoggedOut(
      this.session,
      url,
      this.checkContext(),
      isLastChance ? undefined : VALID_BEFORE_RENEWAL_MS,
    );
    step.clock.restart();
    return why;
  }

  private async applyLogin(request: LoginRequest, step: StepContext, problem: string): Promise<void> {
    const login = await this.logins.get(request, this.login);
    if (!login) throw this.lost(request.url, problem);
    if (this.login) step.report.note(`The login "${this.name}" had expired, and was renewed.`);
    this.login = login;
    step.clock.restart();
    await replaceState(this.browser, login.state, step.deadline);
    // Requests that were refused with the old login do not count: the page will send them again.
    const { entries, actions, dealtWith } = this.browser.requests;
    for (const entry of entries) if (!actions[entry.action]?.isInput) dealtWith.add(entry);
    this.browser.tab.beginAction();
  }

  private requestFor(url: string, step: StepContext): LoginRequest {
    const { name, session, scope, task, browser } = this;
    const { login } = session;
    const { byHand } = this.logins.options;
    const id = { name, origin: new URL(url).origin };
    const perform = login
      ? () => runLoginFile(login, session, id, scope, task)
      : byHand && (() => byHand(url, session, this.checkContext()));
    const logIn = async (perform: () => Promise<void>): Promise<StorageState> => {
      await replaceState(browser, NO_STATE, this.checkContext().deadline);
      await perform();
      const { deadline } = this.checkContext();
      // The last click may have started the request that brings the token.
      await browser.tab.settler.beforeRead(deadline.within(deadline.left / 2));
      step.report.note(`Logged in as ${name}.`);
      return readState(browser, deadline);
    };
    const account = accountOf(session, scope);
    return { ...id, url, account, signal: task.signal, logIn: perform && (() => logIn(perform)) };
  }
}
