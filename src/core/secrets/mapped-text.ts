/** `end` is exclusive. */
export type Span = [start: number, end: number];

interface Edit {
  from: Span;
  to: Span;
}

/** Text after a replacement, which can map its spans back to the source. */
export class MappedText {
  readonly text: string;
  /** Few texts hold a secret, so these are worked out only for one that does. */
  private edits?: Edit[];

  constructor(
    private readonly source: string,
    private readonly pattern: RegExp,
    /** Without it, matches are dropped. */
    private readonly replacement?: (match: string) => string,
  ) {
    this.text = replacement ? source.replace(pattern, replacement) : source.replace(pattern, '');
  }

  origin([start, end]: Span): Span {
    return [this.originOf(start)[0], this.originOf(end - 1)[1]];
  }

  private originOf(index: number): Span {
    this.edits ??= this.findEdits();
    const { edits } = this;
    const edit = edits[firstWhere(0, edits.length, (at) => (edits[at]?.to[0] ?? 0) > index) - 1];
    if (edit && index < edit.to[1]) return edit.from;
    const at = edit ? index - edit.to[1] + edit.from[1] : index;
    return [at, at + 1];
  }

  private findEdits(): Edit[] {
    let growth = 0;
    return Array.from(this.source.matchAll(this.pattern), ({ 0: match, index }): Edit => {
      const [start, length] = [index + growth, this.replacement?.(match).length ?? 0];
      growth += length - match.length;
      return { from: [index, index + match.length], to: [start, start + length] };
    });
  }
}

/** Binary search: the first index at which `holds` is true, or `end` if there is none. */
export function firstWhere(start: number, end: number, holds: (at: number) => boolean): number {
  let [low, high] = [start, end];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
