// What a browser keeps for a login: cookies, localStorage and IndexedDB.
import type { BrowserContext } from 'playwright';
import type { Deadline } from '../../core/deadline.js';
import { unlessFrozen } from '../page/injected-script.js';
import { cookieTokens, tokensIn } from './tokens.js';
import type { UserBrowser } from './user-browser.js';

export type StorageState = Awaited<ReturnType<BrowserContext['storageState']>>;

export const NO_STATE: StorageState = { cookies: [], origins: [] };

export async function readState(browser: UserBrowser, deadline: Deadline): Promise<StorageState> {
  const state = await unlessFrozen(browser.context.storageState({ indexedDB: true }), deadline);
  keepTokensSecret(browser, state);
  return state;
}

/** Replaces everything that the user's browser context stores. */
export async function replaceState(
  browser: UserBrowser,
  state: StorageState,
  deadline: Deadline,
): Promise<void> {
  const { tab } = browser;
  keepTokensSecret(browser, state);
  // A page that stayed open could write the old login back.
  if (tab.page.url() !== 'about:blank')
    await tab.navigate(deadline, (options) => tab.page.goto('about:blank', options));
  await unlessFrozen(browser.context.setStorageState(state), deadline);
}

function keepTokensSecret({ redactor }: UserBrowser, { cookies, origins }: StorageState): void {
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
