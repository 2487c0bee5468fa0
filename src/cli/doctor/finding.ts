export interface Finding {
  subject: string;
  /** A `note` limits what taskrun can do; what is `missing` stops it. */
  state: 'ok' | 'note' | 'missing';
  detail: string;
  /** What to do about it, unless `detail` says so already. */
  remedy?: string;
}
