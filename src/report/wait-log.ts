import type { Reporter } from '../core/events.js';
import { LONG_WAIT_MS } from '../core/waits/debugging.js';
import { loggable } from './printable.js';
import { oneLine } from './wording.js';

interface Output {
  stream: NodeJS.WritableStream & { isTTY?: boolean };
  env: Record<string, string | undefined>;
}

/** Where there are no progress lines, says what a slow step waits for: once for each step of a spec, whatever its rows. */
export function waitLog({ stream, env }: Output): Reporter {
  const showsProgress = stream.isTTY && env.TERM !== 'dumb' && !env.CI;
  const specs = new Map<string, string>();
  const told = new Set<string>();
  return {
    onEvent(event) {
      if (event.type === 'task.started') specs.set(event.task.id, event.task.spec);
      if (event.type === 'task.ended') specs.delete(event.result.id);
      if (event.type !== 'step.waiting' || event.ms < LONG_WAIT_MS || showsProgress) return;
      const spec = specs.get(event.taskId);
      if (told.has(`${spec} ${event.id}`)) return;
      told.add(`${spec} ${event.id}`);
      stream.write(`${loggable(oneLine(`… ${spec} › ${event.name}: waiting for ${event.waitsFor}`))}\n`);
    },
  };
}
