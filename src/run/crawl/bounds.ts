import { isOwnHost } from '../../core/hosts.js';
import { matchesRequest, type RequestPattern, readPattern } from '../../core/requests/pattern.js';

/** Which addresses belong to a crawl: those that `match` takes, on the first page's host or one that it names. */
export class Bounds {
  readonly home: string;
  private readonly patterns: { whole: RequestPattern; site?: RequestPattern; route?: RequestPattern }[];

  constructor(start: string, match: string[]) {
    this.home = new URL(start).host;
    this.patterns = match.flatMap((written) => {
      const [address = '', fragment] = written.split(/#(.*)/s);
      const whole = readPattern(address);
      const route = fragment === undefined ? undefined : readPattern(`/${fragment}`);
      // By itself, so that a `*` in the host cannot reach into another site's path.
      const [origin] = /(?<=^|\s)https?:\/\/[^/?]+/.exec(address.trim()) ?? [];
      return whole ? { whole, route, site: origin ? readPattern(`${origin}/`) : undefined } : [];
    });
  }

  hasHost(address: string): boolean {
    return isOwnHost(address, [this.home]) || this.patterns.some(({ site }) => site && isOn(site, address));
  }

  has(address: string): boolean {
    const isHome = isOwnHost(address, [this.home]);
    if (this.patterns.length === 0) return isHome;
    const request = { method: 'GET', url: new URL(address) };
    return this.patterns.some(
      ({ whole, site, route }) =>
        (site ? isOn(site, address) : isHome) &&
        matchesRequest(whole, request) &&
        (!route || isAt(route, request.url)),
    );
  }
}

function isOn(site: RequestPattern, address: string): boolean {
  return matchesRequest(site, { method: 'GET', url: new URL('/', address) });
}

/** A hash route is matched as a path is: its query counts only if the pattern has one. */
function isAt(route: RequestPattern, { origin, hash }: URL): boolean {
  return matchesRequest(route, { method: 'GET', url: new URL(`${origin}/${hash.slice(1)}`) });
}
