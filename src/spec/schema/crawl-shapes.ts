// The keys that make a spec a crawl.
import { MAX_ADDRESSES } from '../../core/crawl.js';
import {
  byKind,
  choice,
  convert,
  flag,
  integer,
  object,
  oneOrMore,
  optional,
  type Read,
  refine,
  required,
  text,
} from '../../core/shape.js';
import { target } from '../../core/target.js';
import { formatCount } from '../../core/text.js';
import { requestTemplate } from '../../steps/request-pattern.js';

const match = optional(
  oneOrMore(requestTemplate),
  'Take only these addresses, such as `/guide/*`. A whole URL may name another host.',
);

const max = refine(integer(1), (count) =>
  count > MAX_ADDRESSES ? `A crawl takes at most ${formatCount(MAX_ADDRESSES)} pages.` : undefined,
);

const follow = object({
  links: optional(target, 'The links to follow, or what holds them. Default: all.'),
  match,
  depth: optional(integer(0), 'How many links away from the first page to go.'),
  max: optional(max, 'How many pages to take. Without it, a crawl that finds over 10,000 does not pass.'),
});

const everyLink = refine(flag, (isOn) => (isOn ? undefined : 'To follow no links, leave `follow` out.'));

export const SITEMAP = object({
  sitemap: required(text, 'The address of a sitemap or a sitemap index. Each page in it is a row.'),
  match,
  max: optional(max, 'How many pages to take.'),
});

export const CRAWL_FIELDS = {
  follow: optional(
    byKind<Read<typeof follow>>({ scalar: convert(everyLink, () => ({})), map: follow }),
    'Make a task of each page that links lead to from `url`, with `${row.url}`. `true` follows every link.',
  ),
  robots: optional(choice(['obey', 'ignore']), 'Whether a crawl obeys robots.txt. Default: obey.'),
};
