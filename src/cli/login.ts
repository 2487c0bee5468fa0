import { on } from 'node:events';
import { readFileSync } from 'node:fs';
import { glob } from 'tinyglobby';
import { UsageError } from '../core/errors.js';
import type { Settings } from '../core/settings.js';
import { asTemplate } from '../core/values/template.js';
import { loggable } from '../report/printable.js';
import { saveLogins, sessionsOf } from '../run/logins/save.js';
import { loadProject, type ProjectOptions } from '../spec/index.js';
import type { Project } from '../spec/project.js';
import { EXIT } from './command.js';
import { projectOptions, type SpecFlags } from './options.js';
import { terminalControls } from './terminal.js';

export interface LoginFlags extends SpecFlags, Partial<Pick<Settings, 'headed' | 'browser'>> {
  url?: string;
  login?: string;
}

export async function logIn(wanted: string, { url, login, ...flags }: LoginFlags): Promise<number> {
  const { signal = new AbortController().signal } = await terminalControls();
  const options = projectOptions([wanted], flags);
  const isSpec = /\.ya?ml$/i.test(wanted);
  const { specs, settings } = isSpec
    ? await loadProject(options)
    : await projectFor(wanted, options, { url, login });
  const [spec] = specs;
  const sessions = spec ? sessionsOf(spec).filter(({ name }) => isSpec || name === wanted) : [];
  if (!spec || sessions.length === 0)
    throw new UsageError(
      `${wanted} has no \`session\`. Add one, or run: taskrun login NAME --login ${wanted} --url ADDRESS`,
    );

  let code: number = EXIT.ok;
  for await (const { name, status, error } of saveLogins(spec, sessions, settings, {
    url: url && asTemplate(url),
    signal,
    ask,
  })) {
    if (error) console.error(loggable(`The login "${name}" was not saved. ${error.message}`));
    else console.log(loggable(`Saved the login "${name}" in ${settings.privateDir}`));
    if (error) code = status === 'failed' ? EXIT.failed : EXIT.error;
  }
  return signal.aborted ? EXIT.interrupted : code;
}

/** Uses a spec in the working folder that has this session, or else a generated one. */
async function projectFor(
  name: string,
  options: ProjectOptions,
  { url, login }: LoginFlags,
): Promise<Project> {
  const files = login
    ? []
    : await glob('**/*.{yaml,yml}', { ignore: ['**/node_modules', '**/_*', '**/taskrun.config.*'], deep: 4 });
  for (const file of files.sort().filter((each) => readFileSync(each, 'utf8').includes('session'))) {
    const one = { ...options, files: [file] };
    const found = await loadProject({ ...one, purpose: 'inspect' }).catch(() => undefined);
    if (found?.specs.flatMap(sessionsOf).some((session) => session.name === name)) return loadProject(one);
  }
  const session = login ? { name: asTemplate(name), login } : asTemplate(name);
  const text = JSON.stringify({ session, url: '/', accept: { url: ':' } });
  const project = await loadProject({ ...options, files: [], unsaved: { name, text } });
  if (url || project.specs.some((spec) => spec.baseUrl || sessionsOf(spec)[0]?.url)) return project;
  throw new UsageError(
    `Nothing says where "${name}" logs in. Add --url ADDRESS, or name a spec that uses it.`,
  );
}

async function ask(request: string, signal: AbortSignal): Promise<void> {
  console.log(loggable(request));
  try {
    for await (const [chunk] of on(process.stdin.resume(), 'data', { signal }))
      if (/[\r\n]/.test(String(chunk))) return;
  } finally {
    process.stdin.pause();
  }
}
