import type { Crawl } from '../../core/crawl.js';
import { TaskError } from '../../core/errors.js';
import type { Spec } from '../../core/spec.js';
import { quoted } from '../../core/text.js';
import { renderAddress } from '../../core/values/render.js';
import type { Scope } from '../../core/values/scope.js';
import { underBaseUrl } from '../../verbs/goto.js';
import { cleanAddress } from './addresses.js';

/** The address of a crawl's first page, or of its sitemap. */
export function startOf({ start }: Crawl, { baseUrl }: Spec, scope: Scope): string {
  const written = renderAddress(start, scope).trim();
  const url = cleanAddress(baseUrl && !URL.canParse(written) ? underBaseUrl(baseUrl, written) : written);
  if (url) return url;
  throw new TaskError(
    'BAD_VALUE',
    `A crawl starts at an address with http:// or https://, and ${quoted(written)} is not one. For a path, set baseUrl.`,
  );
}
