import { readState, replaceState } from '../../browser/context/storage-state.js';
import type { UserBrowser } from '../../browser/context/user-browser.js';
import { type ErrorCode, TaskError } from '../../core/errors.js';
import type { StepResult } from '../../core/results.js';
import { namesSignOut } from '../../core/sign-in.js';
import type { Spec } from '../../core/spec.js';
import type { Session } from '../../core/step.js';
import type { TaskContext } from '../../machine/task-context.js';
import type { StepContext, Users } from '../../steps/context.js';
import { destination, loadPage } from '../../verbs/goto.js';
import { behaviourOf } from '../../verbs/index.js';
import type { Logins } from './logins.js';
import { User } from './user.js';
import { signOfLogout, wasSentToLogin, whyLoggedOut } from './validity.js';

/** Failures that a lost login may have caused. */
const SUSPECT: ErrorCode[] = ['TIMEOUT', 'NOT_SETTLED'];

/** The users of one task, each with a browser context of their own. */
export class TaskUsers implements Users {
  private readonly users = new Map<string, User>();
  private readonly loggedOut = new Set<User>();
  private current?: User;
  private firstPage?: string;
  private isReturning = false;

  /** `openBrowser` opens another one: `apart` from the first one's login, or in the same person's browser. */
  constructor(
    private readonly task: () => TaskContext,
    private readonly logins: Logins,
    private readonly openBrowser: (apart: boolean) => Promise<UserBrowser>,
    private readonly interruption: AbortSignal,
  ) {}

  get isLoggingIn(): boolean {
    return this.isReturning || (this.current !== undefined && !this.current.home);
  }

  async switchTo(session: Session, step: StepContext): Promise<void> {
    const task = this.task();
    const name = step.scope.text(session.name);
    let user = this.users.get(name);
    if (!user) {
      const isUnused = !this.current && !this.firstPage;
      const browser = isUnused ? task.browser : await this.openBrowser(true);
      user = new User(name, session, browser, step.scope, task, this.logins);
      this.users.set(name, user);
    }
    // Relative addresses are read on the page that is being left.
    const home = session.url ? this.firstPage && destination(session.url, step) : this.firstPage;
    this.current = user;
    task.browser = user.browser;
    if (user.home || !home) return;
    step.clock.restart();
    await user.enter(home, step, () => loadPage(home, step));
  }

  async openPage(url: string, step: StepContext, load: () => Promise<void>): Promise<void> {
    const user = this.current;
    if (/^(about|data):/.test(url)) return load();
    this.firstPage ??= url;
    if (!user || this.loggedOut.has(user) || (namesSignOut(new URL(url).pathname) && user.home))
      return load();
    if (user.home) return this.openAsUser(user, url, step, load);

    const { url: written } = user.session;
    const home = written ? destination(written, step, url) : url;
    await user.enter(home, step, home === url ? load : () => loadPage(home, step));
    if (home !== url) await this.openAsUser(user, url, step, load);
  }

  /** After logging out, a user is expected to see the login page. */
  noteStep({ name, phases }: StepResult): void {
    const acted = phases.some(({ phase }) => phase === 'settle');
    if (this.current && acted && namesSignOut(name)) this.loggedOut.add(this.current);
  }

  /** How the task ends, once it is known whether its login lasted. */
  async checkLoginLasted(error?: TaskError): Promise<TaskError | undefined> {
    const user = this.current;
    if (!user?.home || this.loggedOut.has(user)) return error;
    // On a login page, every check for absence passes.
    const isSuspect = error
      ? error.status === 'failed' || SUSPECT.includes(error.code)
      : checksAbsence(this.task().spec);
    if (!isSuspect || !(await this.isLost(user, user.home, !!error).catch(() => false))) return error;
    const { code, message } = user.lost(
      user.home,
      'ended in the middle of the task, which was not started again',
    );
    return new TaskError(
      code,
      [error?.message, message].filter(Boolean).join('\n'),
      error?.details ?? { at: user.session.at },
    );
  }

  private async openAsUser(
    user: User,
    url: string,
    step: StepContext,
    load: () => Promise<void>,
  ): Promise<void> {
    const attempt = async () => {
      const httpError = await load().then(
        () => undefined,
        (error) => (error?.code === 'HTTP_ERROR' ? error : Promise.reject(error)),
      );
      return { httpError, isLoggedOut: await user.wasLoggedOut(url, step) };
    };
    this.isReturning = true;
    try {
      let { httpError, isLoggedOut } = await attempt();
      if (isLoggedOut && user.home && (await this.isLost(user, user.home, true))) {
        if (!(await user.renew(step))) throw user.lost(user.home, 'ended in the middle of the task');
        ({ httpError, isLoggedOut } = await attempt());
        if (isLoggedOut) throw user.lost(user.home, 'was refused as soon as it was renewed');
        await user.confirmRenewal(step);
      }
      if (httpError) throw httpError;
    } finally {
      this.isReturning = false;
    }
  }

  /** If the page looks logged out, checks in another tab, so that the page stays as it is. */
  private async isLost(user: User, home: string, hasFailed: boolean): Promise<boolean> {
    const { browser, session } = user;
    const here = user.checkContext(this.interruption);
    const hasReason =
      wasSentToLogin(browser, home) ||
      browser.requests.entries.some(({ status }) => status === 401 || status === 403) ||
      (await signOfLogout(browser, here.deadline)) ||
      (hasFailed && session.valid && (await whyLoggedOut(session, home, here, 0)));
    if (!hasReason) return false;

    const beside = await this.openBrowser(browser.owner !== 'person');
    try {
      const there = user.checkContext(this.interruption, beside);
      const { deadline } = there;
      if (beside.owner !== 'person') await replaceState(beside, await readState(browser, deadline), deadline);
      const { tab } = beside;
      await tab.navigate(deadline, (options) => tab.page.goto(home, options));
      const { status = 0, failure } = tab.navigation.loaded;
      if (failure || status >= 400) return status === 401 || status === 403;
      return (await whyLoggedOut(session, home, there)) !== undefined;
    } finally {
      await beside.close();
    }
  }
}

function checksAbsence({ accept, steps }: Spec): boolean {
  const last = steps.at(-1);
  const expect = last
    ? [...(behaviourOf(last).checks?.(last.args, last.at) ?? []), ...(last.expect ?? [])]
    : [];
  return [...accept, ...expect].some(
    ({ kind, args }) =>
      kind === 'notSee' ||
      /"(visible":false|(count|maxCount)":"?0\b|notContains")/.test(JSON.stringify(args)),
  );
}
