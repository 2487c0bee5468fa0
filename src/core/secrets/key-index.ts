import { firstWhere } from './mapped-text.js';

export const SHORTEST_KEY = 3;
/** Occurs in no key, and sorts before every character that does. */
const END = '\0';

/** The keys that begin with the text read so far. */
export interface PrefixMatch {
  /** How many characters that is. */
  length: number;
  /** The values of the keys that end here. */
  whole: string[];
  /** The value of one of the keys. */
  sample: string;
}

const bucketAt = (text: string, at: number) =>
  ((text.charCodeAt(at) << 14) ^ (text.charCodeAt(at + 1) << 7) ^ text.charCodeAt(at + 2)) & 0xfffffff;

/** Finds keys in a text in a time that hardly depends on how many there are, or on how alike. */
export class KeyIndex {
  /** Each entry is a key and its value in one string, which takes a fraction of a trie's memory. */
  private readonly buckets = new Map<number, string[]>();
  private readonly unsorted = new Set<string[]>();

  add(key: string, value: string): void {
    const [place, entry] = [bucketAt(key, 0), [key, value].join(END)];
    const bucket = this.buckets.get(place);
    if (!bucket) return void this.buckets.set(place, [entry]);
    bucket.push(entry);
    this.unsorted.add(bucket);
  }

  /** One of the values that the key was added with. */
  get(key: string): string {
    let value = '';
    this.follow(key, 0, ({ sample }) => {
      value = sample;
    });
    return value;
  }

  /** Reads from `start` while some key matches, and calls back for each character from the third. */
  follow(text: string, start: number, onPrefix: (reach: PrefixMatch, start: number) => void): void {
    const bucket = this.buckets.get(bucketAt(text, start));
    if (!bucket) return;
    if (this.unsorted.delete(bucket)) bucket.sort();
    let [low, high] = [0, bucket.length];
    for (let length = 1; start + length <= text.length; length++) {
      const code = text.charCodeAt(start + length - 1);
      const codeOf = (at: number) => bucket[at]?.charCodeAt(length - 1) ?? 0;
      low = firstWhere(low, high, (at) => codeOf(at) >= code);
      high = firstWhere(low, high, (at) => codeOf(at) > code);
      if (low === high) return;
      if (length < SHORTEST_KEY) continue;
      const sample = valueIn(bucket[low]);
      const whole: string[] = [];
      while (low < high && bucket[low]?.[length] === END) whole.push(valueIn(bucket[low++]));
      onPrefix({ length, whole, sample }, start);
    }
  }
}

function valueIn(entry = ''): string {
  return entry.slice(entry.indexOf(END) + 1);
}
