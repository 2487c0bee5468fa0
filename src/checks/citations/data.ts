// The part of `citations` that needs only the data: no browser, network or model.
import { isAllowedHost, withoutWww } from '../../core/hosts.js';
import { isRecord, type Json } from '../../core/json.js';
import { counted, quoted } from '../../core/text.js';
import { hasWildcard, lookUp } from '../../core/values/path.js';
import { kindOf, show } from '../values.js';
import { type Marker, markersIn } from './markers.js';

export interface Wanted {
  /** The paths of two extracted fields. */
  text: string;
  sources: string;
  min: number;
  domains?: number | string[];
}

export interface Citations {
  /** The sources' addresses, each once. */
  urls: string[];
  /** Each cited sentence, with the addresses that it cites. */
  sentences: Map<string, Set<string>>;
  markers: number;
}

export interface Shortfall {
  expected: string;
  actual: string;
}

const NUMBER_KEYS = ['number', 'n', 'index', 'marker', 'ref'];
const NOTE_ANCHOR = /#.*(?:fn|note|cit|ref|source|src)/i;

function webAddress(value: Json | undefined): string | undefined {
  const url = typeof value === 'string' ? value.trim() : '';
  return /^https?:\/\/\S/i.test(url) && URL.canParse(url) ? new URL(url).href : undefined;
}

function addressOf(source: Json): string | undefined {
  if (!isRecord(source)) return webAddress(source);
  const key = ['url', 'href', 'link'].find((name) => name in source);
  return key ? webAddress(source[key]) : Object.values(source).map(webAddress).find(Boolean);
}

/** The same for two ways of writing one page's address. */
function pageOf(address: string): string {
  if (!URL.canParse(address)) return address;
  const { host, pathname, searchParams, hash } = new URL(address);
  const query = [...searchParams].filter(([name]) => !/^(utm_|[fg]b?clid$)/.test(name));
  const route = /^#[/!]/.test(hash) ? hash : '';
  return `${withoutWww(host)}${pathname.replace(/\/$/, '')}?${new URLSearchParams(query)}${route}`;
}

/** Sources go by their place in the list, unless each has a number of its own. */
function numbersOf(sources: Json[]): number[] {
  const own = NUMBER_KEYS.map((key) =>
    sources.map((source) => Number(isRecord(source) && /^\D?(\d+)\D?$/.exec(String(source[key]))?.[1])),
  );
  return own.find((numbers) => numbers.every((number) => number > 0)) ?? sources.map((_, index) => index + 1);
}

function valueAt(data: Json, path: string): Json | undefined {
  const found = lookUp(data, path).map(({ value }) => value);
  return hasWildcard(path) ? found.map((value) => value ?? null) : found[0];
}

function checkDomains(urls: string[], domains: Wanted['domains']): Shortfall | undefined {
  if (Array.isArray(domains)) {
    const stray = urls.find((url) => !isAllowedHost(url, domains));
    return stray ? { expected: `sources on ${domains.join(', ')}`, actual: quoted(stray) } : undefined;
  }
  const hosts = new Set(urls.map((url) => withoutWww(new URL(url).hostname)));
  return hosts.size < (domains ?? 0)
    ? { expected: `sources on at least ${domains} domains`, actual: `only ${[...hosts].join(', ')}` }
    : undefined;
}

export function readCitations(data: Json, wanted: Wanted): Citations | Shortfall {
  const [written, sources] = [valueAt(data, wanted.text), valueAt(data, wanted.sources)];
  const described = (value: Json | undefined) =>
    value === undefined || value === null ? 'nothing' : kindOf(value);
  const isParts = Array.isArray(written) && written.every((part) => typeof part === 'string');
  const text = isParts ? written.join('\n') : written;
  if (typeof text !== 'string') return { expected: `text in ${wanted.text}`, actual: described(text) };
  if (!Array.isArray(sources)) return { expected: `a list in ${wanted.sources}`, actual: described(sources) };

  const addresses = sources.map(addressOf);
  const pages = new Map<string, string>();
  for (const url of addresses) if (url && !pages.has(pageOf(url))) pages.set(pageOf(url), url);
  const urls = [...pages.values()];
  if (urls.length < wanted.min) {
    const expected = `at least ${counted(wanted.min, 'distinct source')} with a web address`;
    return { expected, actual: `${urls.length} among ${counted(sources.length, 'item')}` };
  }

  const markers = markersIn(text);
  if (markers.length === 0) {
    const actual = `no marker in the prose of ${show(text)}. A list of sources does not count, and links and superscripts are kept only by "as: markdown"`;
    return { expected: 'a text that cites its sources', actual };
  }
  const numbers = numbersOf(sources);
  const sourceOf = ({ url, number = -1 }: Marker) => {
    const numbered = addresses[numbers.indexOf(number)];
    const byNumber = numbered && pages.get(pageOf(numbered));
    // A link to a footnote on the same page names its source by number.
    return url ? (pages.get(pageOf(url)) ?? (NOTE_ANCHOR.test(url) ? byNumber : undefined)) : byNumber;
  };
  const sentences = new Map<string, Set<string>>();
  for (const marker of markers) {
    const source = sourceOf(marker);
    if (!source) {
      const actual = `none with a web address for ${quoted(marker.written)} among ${counted(sources.length, 'source')}`;
      return { expected: 'a source for every marker', actual };
    }
    sentences.set(marker.sentence, (sentences.get(marker.sentence) ?? new Set<string>()).add(source));
  }
  return checkDomains(urls, wanted.domains) ?? { urls, sentences, markers: markers.length };
}
