import { basename, join } from 'node:path';
import { filledIn } from '../../browser/context-options.js';
import { RequestLog } from '../../browser/requests/log.js';
import type { Visit } from '../../browser/visit.js';
import type { Redactor } from '../../core/redact.js';
import type { PageLog } from '../../core/results.js';
import type { Spec } from '../../core/spec.js';
import type { Scope } from '../../core/values/scope.js';
import { compile, walk } from '../../machine/compile.js';
import type { TaskContext } from '../../machine/task-context.js';
import { TaskUsers } from '../logins/task-users.js';
import type { RunContext } from './task.js';

/** Verbs that leave nothing of taskrun's own on a page or its context. */
const READING = /^(goto|reload|wait|scroll|extract|expect|verify|accept|screenshot|forEach|repeat|use)$/;

/** The service puts routes on the contexts of a confined spec. */
function onlyReads(spec: Spec): boolean {
  const { states, cleanup } = compile(spec);
  return (
    !spec.confinement && walk([...states, ...cleanup]).every(({ state }) => READING.test(state.step.verb))
  );
}

interface Owner {
  taskId: string;
  spec: Spec;
  scope: Scope;
  redactor: Redactor;
}

/** All that one task has open in the browser: a visit for each of its users. */
export class TaskBrowser {
  readonly users: TaskUsers;
  private readonly visits: Visit[] = [];
  private readonly requests: RequestLog;
  private isOver = false;

  constructor(
    private readonly owner: Owner,
    private readonly run: RunContext,
    context: () => TaskContext,
  ) {
    this.requests = new RequestLog(owner.spec);
    this.users = new TaskUsers(context, run.logins, (apart) => this.open(apart), run.signal);
  }

  get logs(): PageLog[] {
    return this.visits.flatMap(({ logs }) => logs);
  }

  async open(isFurtherUser = false): Promise<Visit> {
    const { spec, scope, redactor } = this.owner;
    const options = filledIn(spec.browser, scope, redactor);
    const request = { options, hosts: spec.hosts, redactor, isFurtherUser, traceFile: this.traceFile() };
    const mayReuse = spec.rows && !options.headers && !request.traceFile && onlyReads(spec);
    const reuseKey = mayReuse ? JSON.stringify([spec.file, options]) : undefined;
    const visit = await this.run.browser.visit({ ...request, requests: this.requests, reuseKey });
    this.visits.push(visit);
    // The task ran out of time while this was opening.
    if (this.isOver) await visit.close();
    return visit;
  }

  async close(hasPassed = false): Promise<void> {
    this.isOver = true;
    await Promise.all(this.visits.map((visit) => visit.close({ hasPassed })));
  }

  /** A trace holds cookies and typed passwords, which nothing can take out of it. */
  private traceFile(): string | undefined {
    const { settings, dir } = this.run;
    if (!settings.trace) return undefined;
    const name = `${this.owner.taskId}-${this.owner.scope.text('${task.id}')}-${this.visits.length + 1}.zip`;
    return join(settings.privateDir, 'traces', basename(dir), name);
  }
}
