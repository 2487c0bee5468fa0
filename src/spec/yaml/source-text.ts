import { LineCounter } from 'yaml';
import { UsageError } from '../../core/errors.js';
import type { Position } from '../../core/source.js';

/** A file's text, which turns offsets into positions once the parser has counted its lines. */
export class SourceText {
  readonly lineCounter = new LineCounter();
  readonly lines: string[];

  constructor(
    readonly file: string,
    readonly text: string,
  ) {
    this.lines = text.split('\n');
  }

  at(offset: number): Position {
    const { line, col } = this.lineCounter.linePos(offset);
    return this.place(line, col);
  }

  refuse(offset: number, message: string): never {
    throw new UsageError([{ at: this.at(offset), message }]);
  }

  place(line: number, column: number): Position {
    return { file: this.file, line, column, source: this.lines[line - 1] ?? '' };
  }
}
