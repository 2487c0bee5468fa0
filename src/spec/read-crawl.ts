import { columnKey } from '../core/batch.js';
import type { Read } from '../core/shape.js';
import type { Spec } from '../core/spec.js';
import type { Reader, SourceNode } from '../core/spec-reader.js';
import type { Step } from '../core/step.js';
import { namesIn } from '../core/values/template.js';
import { SITEMAP } from './schema/crawl-shapes.js';
import type { TASK_BODY } from './schema/task-shape.js';
import type { Findings } from './scope.js';
import { code } from './wording.js';

const PAGE = '${row.url}';

type Body = Read<typeof TASK_BODY>;

/** The spec's crawl, if it has one, and the `url` step that opens each of its pages. */
export function readCrawl(
  root: SourceNode,
  { url, steps, follow, robots }: Body,
  reader: Reader,
  { problems, columns }: Findings,
): Pick<Spec, 'crawl'> & Pick<Body, 'url'> {
  const rows = root.entries.get('rows');
  const listed = rows?.entries.has('sitemap') ? SITEMAP.read(rows, reader) : undefined;
  const node = root.entries.get('follow') ?? (listed && rows);
  const at = node?.keyAt ?? node?.at ?? root.entries.get('robots')?.keyAt ?? root.at;
  const refuse = (message: string, place = at) => {
    if (reader.isSound(root)) problems.push({ at: place, message });
    return { url };
  };
  if (!node) return robots ? refuse('`robots` goes with `follow` or `rows: { sitemap }`.') : { url };
  // Its rows are the pages, so a mistake here is not also one of missing rows.
  const used = [...columns];
  columns.clear();
  if (rows && !listed) return refuse('With `follow`, the pages are the rows. Leave `rows` out.');
  const start = listed ? listed.sitemap : (url?.[0]?.args as { goto?: string } | undefined)?.goto;
  if (start === undefined) return refuse('`follow` needs `url`, the first page.');
  if (listed && follow && (listed.match ?? listed.max))
    return refuse('With `follow`, write `match` and `max` under it.');
  const { links, match = [], depth, max } = { ...listed, ...follow };
  if ([start, ...match].some((text) => namesIn(text).some((name) => /^(row|data)\b/.test(name))))
    return refuse(
      "A crawl's start and its `match` are needed before any page, so they cannot use `row` or `data`.",
    );
  for (const [name, place] of used) {
    if (name === 'url') columns.set(name, place);
    else
      refuse(
        `A crawl's rows have only \`url\`, ${columnKey(name) === 'url' ? 'in lower case' : `and no ${code(name)}`}.`,
        place,
      );
  }
  columns.set('url', columns.get('url') ?? at);

  const isSitemap = listed !== undefined;
  const crawl = {
    at,
    start,
    isSitemap,
    follow: follow && { links },
    match,
    depth,
    max,
    obeysRobots: robots !== 'ignore',
  };
  // With a sitemap, a spec may open the page in its own way, or send a request and open none.
  const opensItself =
    isSitemap && (url || /"(goto|address)":"\$\{row\.url\}/.test(JSON.stringify(steps ?? [])));
  const opening: Step = { ...(url?.[0] ?? { verb: 'goto', at }), args: { goto: PAGE } };
  return { crawl, url: opensItself ? url : [opening] };
}
