export interface ServiceLimits {
  pages: number;
  runs: number;
  /** In milliseconds: a page that nobody has used for this long is closed. */
  idle: number;
}

export const DEFAULT_LIMITS: ServiceLimits = { pages: 32, runs: 4, idle: 15 * 60_000 };
export const LARGEST_BODY = 1024 * 1024;
