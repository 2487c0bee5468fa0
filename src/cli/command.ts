import type { Argument, Option } from 'commander';

/** One command. Its file loads nothing heavy until `action` runs, which keeps `--help` quick. */
export interface CommandDefinition<Flags = never> {
  name: string;
  description: string;
  argument?: Argument;
  options?: Option[];
  /** Its action gets every word after its name, options included. */
  parsesItself?: boolean;
  /** Gives the exit code. */
  action(args: string[], flags: Flags): Promise<number>;
}
