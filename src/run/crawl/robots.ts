// What each site's robots.txt allows.
import { createRequire } from 'node:module';
import { formatDuration } from '../../core/values/duration.js';
import { MAX_CRAWL_DELAY_MS } from '../../core/waits/crawl.js';

const AGENT = 'taskrun';

interface Rules {
  isAllowed(url: string, agent: string): boolean | undefined;
  getCrawlDelay(agent: string): number | undefined;
}

/** The package's own types do not describe how it is exported. */
const parse = (url: string, text: string): Rules =>
  createRequire(import.meta.url)('robots-parser')(url, text);

interface Host {
  /** Undefined, with the problem reported, if it cannot be had. */
  fetch(url: string): Promise<string | undefined>;
  onDelay(url: string, ms: number): Promise<void>;
  onProblem(message: string): void;
}

export class Robots {
  /** By origin. Undefined for a site whose rules cannot be had or obeyed. */
  private readonly rules = new Map<string, Rules | undefined>();
  private readonly reading = new Map<string, Promise<void>>();

  constructor(
    private readonly areObeyed: boolean,
    private readonly host: Host,
  ) {}

  /** `unread` until `read` has been done for the address's site. */
  verdict(address: string): 'allowed' | 'disallowed' | 'unknown' | 'unread' {
    if (!this.areObeyed) return 'allowed';
    const { origin } = new URL(address);
    const rules = this.rules.get(origin);
    if (!rules) return this.rules.has(origin) ? 'unknown' : 'unread';
    // To a server, `/%70rivate` is `/private`.
    const spellings = [address, address.replace(/%(3\d|[46][1-9a-f]|[57][\da]|2[de]|5f|7e)/gi, decodeURI)];
    return spellings.every((each) => rules.isAllowed(each, AGENT)) ? 'allowed' : 'disallowed';
  }

  async read(address: string): Promise<void> {
    const { origin } = new URL(address);
    if (this.areObeyed && !this.reading.has(origin)) this.reading.set(origin, this.load(origin));
    await this.reading.get(origin);
  }

  private async load(origin: string): Promise<void> {
    const url = `${origin}/robots.txt`;
    const text = await this.host.fetch(url);
    const rules = text === undefined ? undefined : parse(url, text);
    const delay = (rules?.getCrawlDelay(AGENT) ?? 0) * 1000;
    const isTooSlow = delay > MAX_CRAWL_DELAY_MS;
    if (isTooSlow)
      this.host.onProblem(
        `${url} asks for a delay of over ${formatDuration(MAX_CRAWL_DELAY_MS)} between pages.`,
      );
    else if (delay > 0) await this.host.onDelay(url, delay);
    this.rules.set(origin, isTooSlow ? undefined : rules);
  }
}
