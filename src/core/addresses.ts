export function withoutFragment(url: string): string {
  return url.replace(/#.*/, '');
}

/** Whether an address is a site's or a file's, unlike `about:blank`, `data:` and the browser's own pages. */
export function isWebOrFile(url: string): boolean {
  return /^(https?|file):/.test(url);
}
