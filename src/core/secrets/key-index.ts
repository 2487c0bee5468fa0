import { firstWhere } from './rewritten.js';

export const SHORTEST_KEY = 3;
/** In no key, and sorted before all that is. */
const END = '\0';

/** Keys that begin with what has been read so far. */
export interface Reach {
  /** How many characters that is. */
  length: number;
  /** The values of the keys that end here. */
  whole: string[];
  /** The value of one of the keys. */
  sample: string;
}

const shelfAt = (text: string, at: number) =>
  ((text.charCodeAt(at) << 14) ^ (text.charCodeAt(at + 1) << 7) ^ text.charCodeAt(at + 2)) & 0xfffffff;

/** Finds keys in a text in a time that hardly depends on how many there are, or on how alike. */
export class KeyIndex {
  /** Each entry is a key and its value in one string, which takes a fraction of a trie's memory. */
  private readonly shelves = new Map<number, string[]>();
  private readonly unsorted = new Set<string[]>();

  add(key: string, value: string): void {
    const [place, entry] = [shelfAt(key, 0), [key, value].join(END)];
    const shelf = this.shelves.get(place);
    if (!shelf) return void this.shelves.set(place, [entry]);
    shelf.push(entry);
    this.unsorted.add(shelf);
  }

  /** One of the values that the key was added with. */
  get(key: string): string {
    let value = '';
    this.follow(key, 0, ({ sample }) => {
      value = sample;
    });
    return value;
  }

  /** Reads on from `start` for as long as some key agrees, and tells of each character from the third. */
  follow(text: string, start: number, onReach: (reach: Reach, start: number) => void): void {
    const shelf = this.shelves.get(shelfAt(text, start));
    if (!shelf) return;
    if (this.unsorted.delete(shelf)) shelf.sort();
    let [low, high] = [0, shelf.length];
    for (let length = 1; start + length <= text.length; length++) {
      const code = text.charCodeAt(start + length - 1);
      const codeOf = (at: number) => shelf[at]?.charCodeAt(length - 1) ?? 0;
      low = firstWhere(low, high, (at) => codeOf(at) >= code);
      high = firstWhere(low, high, (at) => codeOf(at) > code);
      if (low === high) return;
      if (length < SHORTEST_KEY) continue;
      const sample = valueIn(shelf[low]);
      const whole: string[] = [];
      while (low < high && shelf[low]?.[length] === END) whole.push(valueIn(shelf[low++]));
      onReach({ length, whole, sample }, start);
    }
  }
}

function valueIn(entry = ''): string {
  return entry.slice(entry.indexOf(END) + 1);
}
