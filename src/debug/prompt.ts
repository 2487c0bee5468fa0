import { clearLine, createInterface, cursorTo, type Interface } from 'node:readline';
import { loggable } from '../report/printable.js';

/** Standard input and output, on a terminal or a pipe. Lines that come while a step runs wait their turn. */
export class Prompt {
  readonly lines: string[] = [];
  hasEnded = false;
  private readonly isTerminal = Boolean(process.stdin.isTTY && process.stdout.isTTY);
  private readonly reader: Interface;
  private isAsking = false;

  constructor(onInput: () => void) {
    const output = this.isTerminal ? process.stdout : undefined;
    this.reader = createInterface({ input: process.stdin, output, prompt: 'debug> ' });
    this.reader.on('line', (line) => {
      this.isAsking = false;
      if (line.trim()) this.lines.push(line.trim());
      onInput();
    });
    this.reader.on('close', () => {
      this.hasEnded = true;
      onInput();
    });
    // A terminal in raw mode sends no signal by itself.
    this.reader.on('SIGINT', () => process.emit('SIGINT', 'SIGINT'));
  }

  ask(): void {
    if (this.hasEnded) return;
    // A `pause` step reads standard input too, and leaves it paused.
    process.stdin.resume();
    if (this.isTerminal && !this.isAsking) this.reader.prompt(true);
    this.isAsking = this.isTerminal;
  }

  print(text: string): void {
    if (this.isAsking) {
      cursorTo(process.stdout, 0);
      clearLine(process.stdout, 0);
    }
    this.isAsking = false;
    process.stdout.write(`${loggable(text)}\n`);
  }

  close(): void {
    this.reader.close();
  }
}
