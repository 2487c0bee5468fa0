import { createReadStream, statSync } from 'node:fs';

/** The lines from a byte on, each with the byte after it. This process appends whole lines, so none is torn. */
export async function* jsonLines<T>(file: string, start = 0): AsyncGenerator<{ value: T; next: number }> {
  const size = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (start >= size) return;
  let [next, rest] = [start, ''];
  for await (const chunk of createReadStream(file, { start, end: size - 1, encoding: 'utf8' })) {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) {
      next += Buffer.byteLength(line) + 1;
      yield { value: JSON.parse(line), next };
    }
  }
}
