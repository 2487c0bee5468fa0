import type { Evidence } from '../core/verdict.js';

/** The tag is one that the text does not hold, so a page cannot close it and speak as taskrun. */
export function guard({ label, text }: Evidence): string {
  const taken = new Set(text.toLowerCase().match(/(?<=<\s*\/\s*)evidence\d*/g));
  let tag = 'evidence';
  for (let number = 2; taken.has(tag); number++) tag = `evidence${number}`;
  return `<${tag} of=${JSON.stringify(label)}>\n${text}\n</${tag}>`;
}
