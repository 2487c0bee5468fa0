// Tells a link to more of the same list from a link to the next chapter or record.

/** `following` has this page's number plus one. `paging` is some other part of this list. */
export type LinkKind = 'here' | 'following' | 'paging' | 'unknown' | 'elsewhere';

const PAGE_KEY = /^(?:p|pg|paged|.*page(?:[_-]?(?:no|num|number|index))?\]?)$/i;
const PLACE_KEY = /page|^p$|^pg$|offset|start|skip|from|cursor|after|before|token/i;
const PAGE_IN_PATH = /(?:page|\bp)[/_-]?(\d+)/i;

/** An app that routes by the part after `#` has its real address there. */
function routeOf(url: URL): URL {
  const route = /^#!?(\/.*)/.exec(url.hash)?.[1];
  return route && URL.canParse(route, url) ? new URL(route, url) : url;
}

function leadByQuery(from: URLSearchParams, to: URLSearchParams): LinkKind {
  const changed = [...new Set([...from.keys(), ...to.keys()])].filter((key) => from.get(key) !== to.get(key));
  if (changed.length === 0) return 'here';
  const page = changed.find((key) => PAGE_KEY.test(key));
  if (page && Number(to.get(page)) === Number(from.get(page) ?? 1) + 1) return 'following';
  if (changed.some((key) => PLACE_KEY.test(key))) return 'paging';
  return changed.some((key) => !from.has(key)) ? 'unknown' : 'elsewhere';
}

function leadByPath(from: string, to: string): LinkKind {
  const [was = 1, will] = [from, to].map((path) => PAGE_IN_PATH.exec(path)?.[1]);
  if (will) return Number(will) === Number(was) + 1 ? 'following' : 'paging';
  const stemOf = (path: string, number: RegExp) => path.replace(/\.\w+$|\/$/, '').replace(number, '');
  // A second page, or a second chapter.
  return stemOf(from, /[/_-]?1$/) === stemOf(to, /[/_-]?2$/) ? 'unknown' : 'elsewhere';
}

export function linkKindOf(href: string | undefined, address: string, base = address): LinkKind {
  if (!href || /^(?:#(?!!?\/)|javascript:)/i.test(href) || !URL.canParse(href, base)) return 'unknown';
  const [from, to] = [routeOf(new URL(address)), routeOf(new URL(href, base))];
  if (from.host !== to.host) return 'elsewhere';
  return from.pathname.replace(/\/$/, '') === to.pathname.replace(/\/$/, '')
    ? leadByQuery(from.searchParams, to.searchParams)
    : leadByPath(from.pathname, to.pathname);
}
