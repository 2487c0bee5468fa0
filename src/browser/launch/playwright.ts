import { createRequire } from 'node:module';

/** Loaded when first needed, and with `require`: `import` would scan its megabytes for exports first. */
export function playwright(): typeof import('playwright') {
  return createRequire(import.meta.url)('playwright');
}
