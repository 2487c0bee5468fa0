import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/** Each working folder has a service of its own. */
export const STATE_FILE = resolve('.taskrun', 'browser', 'service.json');
export const STATE_VERSION = 1;

export interface State {
  version: number;
  pid: number;
  url: string;
  token: string;
}

export function readState(): State | undefined {
  try {
    const state: State = JSON.parse(readFileSync(STATE_FILE, 'utf8'));
    return state.version === STATE_VERSION && /^http:\/\/127\.0\.0\.1:\d+$/.test(state.url)
      ? state
      : undefined;
  } catch {
    return undefined;
  }
}
