import { DEFAULT_SERVICE_IDLE_MS } from '../core/waits/service.js';

export interface ServiceLimits {
  pages: number;
  runs: number;
  /** In milliseconds: a page that nobody has used for this long is closed. */
  idle: number;
}

export const DEFAULT_LIMITS: ServiceLimits = { pages: 32, runs: 4, idle: DEFAULT_SERVICE_IDLE_MS };
export const MAX_BODY_BYTES = 1024 * 1024;
