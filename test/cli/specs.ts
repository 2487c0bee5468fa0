/** A spec that opens `url` and must then see `text`. */
export function seeing(url: string, text: string, more = '') {
  return `url: ${url}\nlimits: { step: 1s }\naccept:\n  - see: ${text}\n${more}`;
}
