// What a page adds to its own requests to show who sends them, besides its cookies.
import { unescape as decodePercent } from 'node:querystring';
import type { BrowserContext } from 'playwright';

const LOGIN_HEADER = /^(authorization|x-[cx]srf-?token)$/;
/** Django and the axios family read the token from a cookie. */
const HEADER_FOR_COOKIE = new Map([
  ['csrftoken', 'x-csrftoken'],
  ['XSRF-TOKEN', 'x-xsrf-token'],
]);

export class PageLogin {
  private readonly byOrigin = new Map<string, Record<string, string>>();

  constructor(private readonly context: BrowserContext) {
    context.on('request', (request) => {
      const own = Object.entries(request.headers()).filter(([name]) => LOGIN_HEADER.test(name));
      const { origin } = new URL(request.url());
      if (own.length > 0)
        this.byOrigin.set(origin, { ...this.byOrigin.get(origin), ...Object.fromEntries(own) });
    });
  }

  /** Only what the page itself has sent to this origin, or what the origin's cookies hold. */
  async headersFor(url: URL): Promise<Record<string, string>> {
    const cookies = await this.context.cookies(url.href);
    const tokens = cookies.flatMap(({ name, value }) => {
      const header = HEADER_FOR_COOKIE.get(name);
      return header ? [[header, decodePercent(value)]] : [];
    });
    return { ...this.byOrigin.get(url.origin), ...Object.fromEntries(tokens) };
  }
}
