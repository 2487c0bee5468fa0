import type { Failure, Phase, RunSummary, StepResult, TaskInfo, TaskResult } from './results.js';

export interface RunInfo {
  id: string;
  startedAt: string;
  /** How many tasks the run will report on. */
  tasks: number;
  /** When it is continued: how many of them have their results already. */
  done?: number;
  /** The runs that those results come from, or would. Its own id is among them if it goes on in its folder. */
  continues?: string[];
  /** It has a crawl, whose pages `tasks` does not count yet. */
  crawls?: true;
  /** Left out on a queue. */
  workers?: number;
}

/** One request to the model, with its reply or its error. */
export interface ModelCall {
  purpose: string;
  model: string;
  prompt: string;
  reply?: string;
  trouble?: string;
  ms: number;
  inputTokens: number;
  outputTokens: number;
}

/** What a slow step is waiting for, `ms` after it began. */
export interface Wait {
  id: string;
  name: string;
  waitsFor: string;
  ms: number;
}

/** Everything that happens in a run. Secrets are masked before a reporter sees an event. */
export type RunEvent =
  | { type: 'run.started'; run: RunInfo }
  /** The rows that come from another spec are known now, or a crawl has found more pages. */
  | { type: 'run.grew'; tasks: number; isCrawl?: true }
  /** Its address proved to be no new page of the crawl. It gets no result, and the run has one task fewer. */
  | { type: 'task.dropped'; taskId: string }
  | { type: 'task.started'; task: TaskInfo }
  | { type: 'step.entered'; taskId: string; id: string; name: string; phase: Phase }
  | ({ type: 'step.waiting'; taskId: string } & Wait)
  | { type: 'step.ended'; taskId: string; step: StepResult }
  /** A step is about to type into a password field. The run takes note, and tells no reporter. */
  | { type: 'password.found'; spec: string; field: string }
  | { type: 'model.called'; taskId: string; call: ModelCall }
  | { type: 'task.retried'; taskId: string; error: Failure; wait: number }
  | { type: 'task.ended'; result: TaskResult }
  | { type: 'run.warned'; message: string }
  | { type: 'run.ended'; summary: RunSummary };

export interface Reporter {
  /** Whatever it writes for `task.ended` is on disk when it returns. */
  onEvent(event: RunEvent): void | Promise<void>;
}
