import { basename, join } from 'node:path';
import type { UserBrowser } from '../../browser/context/user-browser.js';
import { filledIn } from '../../browser/launch/context-options.js';
import { RequestLog } from '../../browser/requests/request-log.js';
import { Baselines } from '../../checks/snapshots/baselines.js';
import type { BrowserOptions } from '../../core/browser-options.js';
import type { PageLog } from '../../core/results.js';
import type { Redactor } from '../../core/secrets/redactor.js';
import type { Spec } from '../../core/spec.js';
import type { Scope } from '../../core/values/scope.js';
import { stepsOf } from '../../machine/compile.js';
import type { TaskContext } from '../../machine/task-context.js';
import { behaviourOf } from '../../verbs/index.js';
import { TaskUsers } from '../logins/task-users.js';
import { writeNew } from './task-files.js';
import type { RunContext } from './types.js';

/** The service puts routes on the contexts of a confined spec, and clearing a page would miss those. */
function allowsPageReuse(spec: Spec): boolean {
  return (
    !spec.confinement &&
    stepsOf(spec).every((step) => {
      const verb = behaviourOf(step);
      return verb.allowsPageReuse && !verb.usesClipboard?.(step.args);
    })
  );
}

/** These are tied to one task's hosts or start, or leave a login in the browser's connections. */
function outlastsWipe({ headers, httpCredentials, clientCertificates, clock }: BrowserOptions): boolean {
  return Boolean(headers || httpCredentials || clientCertificates || clock);
}

interface Owner {
  taskId: string;
  spec: Spec;
  scope: Scope;
  redactor: Redactor;
}

/** Everything that one task has open: a browser context for each of its users. */
export class TaskBrowsers {
  readonly users: TaskUsers;
  private readonly opened: UserBrowser[] = [];
  private readonly requests: RequestLog;
  private readonly baselines: Baselines;
  private options?: BrowserOptions;
  private isOver = false;

  constructor(
    private readonly owner: Owner,
    private readonly run: RunContext,
    context: () => TaskContext,
  ) {
    this.requests = new RequestLog(owner.spec);
    this.baselines = new Baselines(owner.spec, {
      folder: run.baselineCopies,
      written: run.settings.updateSnapshots ? run.newBaselines : undefined,
      keep: async (name, png) =>
        `shots/${basename(await writeNew(join(run.dir, 'shots', `${owner.taskId}-${name}`), png))}`,
    });
    this.users = new TaskUsers(context, run.logins, (apart) => this.open(apart), run.signal);
  }

  get logs(): PageLog[] {
    return this.opened.flatMap(({ logs }) => logs);
  }

  async open(isFurtherUser = false): Promise<UserBrowser> {
    const { spec, scope, redactor } = this.owner;
    // Once, so that all the task's users have the same time.
    this.options ??= filledIn(spec.browser, scope, redactor);
    const { options } = this;
    const request = { options, hosts: spec.hosts, redactor, isFurtherUser, traceFile: this.traceFile() };
    const mayReuse = !outlastsWipe(options) && !request.traceFile && allowsPageReuse(spec);
    const reuseKey = mayReuse ? JSON.stringify(options) : undefined;
    const browser = await this.run.browser.open({ ...request, requests: this.requests, reuseKey });
    this.opened.push(browser);
    this.baselines.serve(browser);
    // The task ran out of time while this was opening.
    if (this.isOver) await browser.close();
    return browser;
  }

  async close(hasPassed = false): Promise<void> {
    this.isOver = true;
    await Promise.all(this.opened.map((browser) => browser.close({ hasPassed })));
    if (hasPassed) await this.baselines.commit();
  }

  /** A trace holds cookies and typed passwords, which nothing can take out of it. */
  private traceFile(): string | undefined {
    const { settings, dir } = this.run;
    if (!settings.trace) return undefined;
    const name = `${this.owner.taskId}-${this.owner.scope.text('${task.id}')}-${this.opened.length + 1}.zip`;
    return join(settings.privateDir, 'traces', basename(dir), name);
  }
}
