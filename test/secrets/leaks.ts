import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { filesIn } from '../support/project.js';

/** A distinct secret for each place. Letters and digits survive every encoding, so its ends show any spelling. */
export const planted = (place: string, middle = '-') => `Zq7x${place}4${middle}8${place}Vk9j`;

/** The last is the first in base64. */
const MARK = /zq7x|vk9j|WnE3e/i;

/** Each text or written file that shows a part of a planted secret, with the place. `inputs` are the user's own. */
export function leaksIn(cwd: string, inputs: object, texts: Record<string, string>) {
  const written = filesIn(cwd)
    .map((file) => [relative(cwd, file), file])
    .filter(([name]) => !(name in inputs) && !name.endsWith('.jpg'))
    .map(([name, file]) => [name, readFileSync(file, 'utf8')]);
  return [...written, ...Object.entries(texts)].flatMap(([name, text]) => {
    const at = text.search(MARK);
    return at < 0 ? [] : `${name}: ${text.slice(Math.max(0, at - 60), at + 60)}`;
  });
}
