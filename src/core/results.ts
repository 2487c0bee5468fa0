import type { ErrorCode } from './errors.js';
import type { JsonObject } from './json.js';

export type Status = 'passed' | 'failed' | 'error' | 'skipped';

/** The states that a step goes through, in order. `guard` is its `if`. */
export type Phase = 'guard' | 'locate' | 'act' | 'settle' | 'verify';

/** How a step found its element. */
export type Via = 'spec' | 'fallback' | 'lock' | 'healed' | 'model';

export interface Failure {
  code: ErrorCode;
  /** Complete by itself, perhaps over several lines. `expected` and `actual` repeat parts of it. */
  message: string;
  /** `file:line:column` of the line that asked, and that line. */
  at?: string;
  source?: string;
  expected?: string;
  actual?: string;
}

export interface ModelUsage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** Present when prices are set, in their currency. */
  cost?: number;
}

export interface Judgement {
  reason?: string;
  /** Words that taskrun found in the evidence. */
  quote?: string;
  /** Judged from a screenshot, where no quote can be checked. */
  unquoted?: boolean;
  /** Taken from the lock file, with no call. */
  reused?: boolean;
}

export interface CheckResult {
  name: string;
  status: Exclude<Status, 'skipped'>;
  expected: string;
  actual: string;
  at: string;
  source: string;
  judge?: Judgement;
  /** What it compared. Paths are relative to the run's folder, with forward slashes. */
  images?: { label: string; path: string }[];
  /** Nothing was compared: the screenshot is to become the baseline. */
  isNewBaseline?: true;
}

/** In CSS pixels from the screenshot's top left corner. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Shot {
  /** Relative to the run's folder, with forward slashes. */
  path: string;
  width: number;
  height: number;
  /** A click is shown just before it happens, while its target is still there. */
  moment: 'before' | 'after';
  /** Where the step's target is. Viewers draw the outline. */
  target?: Box;
}

/** A request to the site itself. */
export interface RequestResult {
  method: string;
  /** Its path, or its whole address if it went to another host. Long values in the query are left out. */
  address: string;
  status?: number;
  /** Absent while it was still open. */
  ms?: number;
  isWrite?: true;
  /** How the site refused it, and the start of what it said. */
  refusal?: string;
  body?: string;
}

export interface StepResult {
  name: string;
  status: Status;
  ms: number;
  via: Via;
  /** The step's place in `TaskResult.outline`, such as `3` or `3.1`. Rounds of a loop share it. */
  id: string;
  /** How many loops and sub-flows enclose it. A parent is listed before its children. */
  depth: number;
  /** Which round of the enclosing loop, from 1. */
  round?: number;
  at: string;
  /** The states that it went through. They start over at each retry. */
  phases: { phase: Phase; ms: number }[];
  /** Present when the step was retried: why each earlier attempt failed. */
  retried?: string[];
  /** The target's entries in order, and the index of the one that won. */
  chain?: { entries: string[]; winner: number };
  /** What it typed or chose, with secrets masked. */
  input?: string;
  /** Things that a reader should know: why it was skipped, a field that fell back, a dialog. */
  notes?: string[];
  checks?: CheckResult[];
  /** Those that it caused, or that began while it ran, and how many more there were than are kept. */
  requests?: RequestResult[];
  moreRequests?: number;
  shot?: Shot;
  /** The page's address when the step ended. */
  url?: string;
  error?: Failure;
}

/** One state of the compiled machine, whether or not the task reached it. */
export interface OutlineEntry {
  id: string;
  name: string;
  depth: number;
}

export interface PageLog {
  kind: 'console' | 'exception' | 'network';
  text: string;
}

export const HOOKS = ['setup', 'teardown'] as const;
export type Hook = (typeof HOOKS)[number];

export interface TaskInfo {
  /** Unique in the run, and safe in a file name. */
  id: string;
  /** The spec's path, relative to the working folder, with forward slashes. */
  spec: string;
  name: string;
  goal?: string;
  tags: string[];
  row?: JsonObject;
  /** With `--repeat-each`: which repeat it is, from 1. */
  repeat?: number;
  /** Set for the config's `setup` or `teardown`. */
  hook?: Hook;
}

/** A line of `results.jsonl`. It holds all that the reports say about a task. */
export interface TaskResult extends TaskInfo {
  status: Status;
  healed: boolean;
  startedAt: string;
  ms: number;
  data: JsonObject;
  /** What `${task.id}`, `${today}` and `${setup.NAME}` were, so that its checks can be made again. */
  values?: { id: string; today: string; setup?: JsonObject };
  /** The fields of `data` that its spec wants in files. */
  output?: { from?: string; file: string }[];
  error?: Failure;
  /** Only its last checks failed: its steps, writes and clean-up were fine. */
  failedOnlyChecks?: true;
  /** It went beyond navigating and reading, so the site may have changed. */
  acted?: boolean;
  /** Present when the whole task was retried: how each earlier attempt ended, with its screenshot's path. */
  retried?: (Failure & { shot?: string })[];
  /** The requests that were answered by a mock, and not by the site. */
  mocks?: string[];
  /** Why a skipped task did not run. */
  reason?: string;
  outline: OutlineEntry[];
  /** The acceptance criteria are the `checks` of the step whose id is `accept`. */
  steps: StepResult[];
  logs: PageLog[];
  model: ModelUsage;
}

export interface RunSummary {
  counts: Record<Status, number>;
  ms: number;
  model: ModelUsage;
  interrupted: boolean;
  /** With `--repeat-each`: how many tasks did not always end alike. */
  flaky?: number;
  /** The error that stopped the run itself, such as a missing browser. */
  trouble?: string;
}
