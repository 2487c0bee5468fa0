// What a browser keeps for a login: cookies, localStorage and IndexedDB.
import type { BrowserContext } from 'playwright';
import type { Deadline } from '../core/deadline.js';
import { answered } from './runtime.js';
import { cookieTokens, tokensIn } from './tokens.js';
import type { Visit } from './visit.js';

export type StoredState = Awaited<ReturnType<BrowserContext['storageState']>>;

export const NO_STATE: StoredState = { cookies: [], origins: [] };

export async function readState(visit: Visit, deadline: Deadline): Promise<StoredState> {
  const state = await answered(visit.context.storageState({ indexedDB: true }), deadline);
  keepTokensSecret(visit, state);
  return state;
}

/** Replaces all that the visit's browser context holds. */
export async function replaceState(visit: Visit, state: StoredState, deadline: Deadline): Promise<void> {
  const { tab } = visit;
  keepTokensSecret(visit, state);
  // A page that stayed open could write the old login back.
  if (tab.page.url() !== 'about:blank')
    await tab.navigate(deadline, (options) => tab.page.goto('about:blank', options));
  await answered(visit.context.setStorageState(state), deadline);
}

function keepTokensSecret({ redactor }: Visit, { cookies, origins }: StoredState): void {
  const stored = origins.flatMap(({ localStorage, ...databases }) => [
    ...localStorage.flatMap(({ name, value }) => tokensIn(name, value)),
    ...recordTokens(databases),
  ]);
  for (const token of [...cookies.flatMap(cookieTokens), ...stored]) redactor.add(token);
}

interface Databases {
  origin: string;
  indexedDB?: { stores: { name: string; records: { key?: unknown; value?: unknown }[] }[] }[];
}

function recordTokens({ indexedDB = [] }: Databases): string[] {
  return indexedDB
    .flatMap(({ stores }) => stores)
    .flatMap(({ name, records }) => records.flatMap(({ key, value }) => tokensIn(`${name} ${key}`, value)));
}
