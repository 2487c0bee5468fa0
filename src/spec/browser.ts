import type { Reader } from '../core/reader.js';
import type { BrowserOptions } from '../core/spec.js';
import { HEADERS, PROXY } from './schema/browser-shapes.js';
import type { Profile } from './schema/config-shape.js';

/** Merges the layers' `browser` key by key, and checks the `${…}` names in its proxy and headers. */
export function readBrowser(layers: Pick<Profile, 'browser'>[], reader: Reader): BrowserOptions {
  const written = layers.flatMap((layer) => layer.browser ?? []);
  const { proxy, headers, ...rest } = written.reduce((merged, each) => Object.assign(merged, each), {});
  return {
    ...rest,
    ...(proxy && { proxy: PROXY.read(proxy, reader) }),
    ...(headers && { headers: HEADERS.read(headers, reader) }),
  };
}
