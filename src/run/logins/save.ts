// `taskrun login`: a task for each session, which logs in again and opens the spec's first page.

import { BrowserPool } from '../../browser/launch/pool.js';
import { UsageError } from '../../core/errors.js';
import type { TaskResult } from '../../core/results.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import type { Session } from '../../core/step.js';
import { MANUAL_LOGIN_MS } from '../../core/waits/run.js';
import { Lock } from '../../lock/index.js';
import { stepsOf } from '../../machine/compile.js';
import { behaviourOf } from '../../verbs/index.js';
import { registryFor } from '../secrets/collect-secrets.js';
import { maskError } from '../secrets/mask-error.js';
import { createShared } from '../shared.js';
import { type RunningServer, startServer } from '../site-server.js';
import { runTask } from '../task/task.js';
import { Logins } from './logins.js';
import { type AskPerson, logInByHand } from './manual-login.js';
import { withSite } from './named-site.js';

/** Each session that the spec uses, once. */
export function sessionsOf(spec: Spec): Session[] {
  const all = stepsOf(spec).flatMap((step) => behaviourOf(step).session?.(step.args) ?? []);
  return all.filter(({ name }, index) => all.findIndex((each) => each.name === name) === index);
}

function loginSpec(spec: Spec, session: Session, url?: string): Spec {
  const { at, login, name } = session;
  const address = url ?? session.url;
  const page = address
    ? { verb: 'goto', args: { goto: address }, at }
    : stepsOf(spec).find((step) => behaviourOf(step).address);
  if (!page) throw new UsageError(`${spec.path} opens no page. Say where to log in with --url.`);
  return {
    ...(url ? withSite(spec, url) : spec),
    name,
    steps: [
      { verb: 'session', args: { session }, at },
      { verb: page.verb, args: page.args, at: page.at },
    ],
    // Opening the page has checked the login. This always passes: every URL has a colon.
    accept: [{ kind: 'url', args: { url: ':' }, at }],
    failIf: [],
    cleanup: [],
    limits: login ? spec.limits : { ...spec.limits, task: MANUAL_LOGIN_MS },
  };
}

interface SaveOptions {
  /** In place of the spec's first page. */
  url?: string;
  signal: AbortSignal;
  ask: AskPerson;
}

/** Yields a result for each session, named after it. No run folder is made. */
export async function* saveLogins(
  spec: Spec,
  sessions: Session[],
  given: Settings,
  { url, signal, ask }: SaveOptions,
): AsyncGenerator<TaskResult> {
  const headed = given.headed || sessions.some(({ login }) => !login);
  const settings: Settings = { ...given, headed, screenshots: 'off' };
  const specs = sessions.map((session) => loginSpec(spec, session, url));
  const secrets = registryFor([spec], settings);
  const browser = new BrowserPool(settings);
  let server: RunningServer | undefined;
  try {
    server = settings.server && (await startServer(settings.server, settings.env, signal));
    await browser.start(specs);
    const logins = new Logins(settings.privateDir, {
      ignoreSaved: true,
      byHand: (address, session, context) => logInByHand(address, session, context, ask),
    });
    const shared = createShared(settings, browser, secrets);
    const run = { ...shared, logins, dir: settings.privateDir, settings, reporter: { onEvent() {} }, signal };
    const lock = await Lock.open(spec.file);
    for (const each of specs)
      if (!signal.aborted) yield await runTask({ id: 'login', spec: each, lock }, run);
  } catch (error) {
    throw maskError(error, secrets.redactor);
  } finally {
    await Promise.all([browser.close(), server?.stop()]);
  }
}
