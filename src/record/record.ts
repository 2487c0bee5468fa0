// Opens a browser for a person, and writes what they do as a spec.

import { existsSync } from 'node:fs';
import { dirname, relative, sep } from 'node:path';
import { unescape as decodePercent } from 'node:querystring';
import { pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import type { BrowserRequest } from '../browser/context/user-browser.js';
import { filledIn } from '../browser/launch/context-options.js';
import { BrowserPool } from '../browser/launch/pool.js';
import { RequestLog } from '../browser/requests/request-log.js';
import { Deadline, unlessAborted } from '../core/deadline.js';
import { EnvironmentError, TaskError, UsageError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { Redactor } from '../core/secrets/redactor.js';
import type { Spec } from '../core/spec.js';
import { Lock } from '../lock/index.js';
import { stepsOf } from '../machine/compile.js';
import { requireOpen } from '../run/logins/manual-login.js';
import { withSite } from '../run/logins/named-site.js';
import { startServer } from '../run/site-server.js';
import { scopeFor } from '../run/task/task-scope.js';
import { loadProject, type SettingsOptions } from '../spec/index.js';
import { behaviourOf } from '../verbs/index.js';
import { recorderScript, Session } from './session.js';
import { SpecFile } from './spec-file.js';

export interface RecordOptions extends SettingsOptions {
  url: string;
  save: string;
  force?: boolean;
  /** Ends the recording. */
  signal: AbortSignal;
  say(message: string): void;
}

/** The address to open, and how the spec writes it. */
function firstPage(given: string, save: string, baseUrl?: string): { url: string; written: string } {
  if (/^(https?|file):\/\//i.test(given) && URL.canParse(given)) return { url: given, written: given };
  if (/\.x?html?$/i.test(given) && existsSync(given)) {
    const url = pathToFileURL(given).href;
    return {
      url,
      written: baseUrl ? url : relative(dirname(save), given).split(sep).map(encodeURIComponent).join('/'),
    };
  }
  if (baseUrl && given.startsWith('/')) return { url: baseUrl.replace(/\/+$/, '') + given, written: given };
  throw new UsageError(
    `${given} is not a web address. Write it with http:// or https://, or set baseUrl in taskrun.config.yaml.`,
  );
}

/** A path where a run would resolve it to the same address, so that the spec can move to another site. */
function addressIn({ baseUrl }: Spec, url: string, from: string): string {
  const base = baseUrl?.replace(/\/+$/, '') ?? (/^https?:/.test(from) ? new URL(from).origin : undefined);
  return base && url.startsWith(`${base}/`) ? url.slice(base.length) : url;
}

/** Gives the file's path and text, and the secrets that a run needs. */
export async function record({ url: given, save, force, signal, say, ...options }: RecordOptions) {
  const file = new SpecFile(save, say, force);
  const unsaved = { name: save, text: JSON.stringify({ url: 'about:blank', accept: { url: ':' } }) };
  const { specs, settings } = await loadProject({ ...options, files: [], unsaved, headed: true });
  const spec = specs[0] as Spec;
  const { url, written } = firstPage(given, save, spec.baseUrl);
  // The person starts signed out, so the spec must too.
  const hasSession = stepsOf(spec).some((step) => behaviourOf(step).session);
  const head: JsonObject = { url: written, ...(hasSession && { session: 'off' }) };

  const redactor = new Redactor();
  const scope = scopeFor({ id: 'record', spec, lock: await Lock.open(spec.file) }, settings, redactor);
  const { hosts, browser: browserOptions } = withSite(spec, url);
  const request: BrowserRequest = {
    options: filledIn(browserOptions, scope, redactor),
    hosts,
    redactor,
    requests: new RequestLog({ ...spec, hosts }),
    script: recorderScript(),
  };
  const pool = new BrowserPool(settings);
  const server = settings.server && (await startServer(settings.server, settings.env, signal));
  try {
    await pool.start([spec]);
    const browser = await pool.open(request);
    try {
      const session = new Session({
        browser,
        request,
        file,
        head,
        address: (...args) => addressIn(spec, ...args),
      });
      const { recording } = session.listener;
      recording.otherPasswords.set(decodePercent(new URL(url).password), 'Site password');
      await session.attach();
      const { tab } = browser;
      await tab.navigate(new Deadline(spec.limits.step, new AbortController().signal), (how) =>
        tab.page.goto(url, how),
      );
      requireOpen(browser);
      session.begin();
      say(`Recording to ${file.path}. Do the job once, then close the tab or press Ctrl-C.`);
      await unlessAborted(session.ended, signal).catch((error) => {
        if (error !== signal.reason) throw error;
      });
      const text = await session.finish();
      return { path: file.path, text, secrets: (parse(text).secrets ?? []) as string[] };
    } finally {
      await browser.close();
    }
  } catch (error) {
    throw error instanceof TaskError ? new EnvironmentError(error.message) : error;
  } finally {
    await Promise.all([pool.close(), server?.stop()]);
  }
}
