import type { PageElement } from '../browser/element.js';
import type { CheckContext } from '../checks/definition.js';
import type { Made } from '../checks/evaluate.js';
import type { Syntax } from '../core/definition.js';
import type { TaskError } from '../core/errors.js';
import type { Declared } from '../core/requests/entry.js';
import type { Settings } from '../core/settings.js';
import { type Fields, object, optional, type ReadFields, refine, type Shape } from '../core/shape.js';
import type { Spec, Step, Template } from '../core/spec.js';
import type { Intent, Target } from '../core/target.js';
import type { Scope } from '../core/values/scope.js';
import type { Draft } from '../lock/index.js';
import type { Users } from './users.js';

/** Keeps a file for the user, and gives its absolute path. A private one stays out of the reports. */
export type SaveFile = (name: string, content: Buffer, options: { isPrivate: boolean }) => Promise<string>;

/** The settings that bear on a step. */
export type RunSettings = Pick<Settings, 'screenshots' | 'verify' | 'frozen' | 'headed' | 'search'>;

export interface StepContext extends CheckContext {
  readonly spec: Spec;
  readonly step: Step;
  readonly settings: RunSettings;
  readonly lock: Draft;
  /** What the step's target turned out to be. */
  readonly element: PageElement;
  /** Whether one of the spec's own checks has held so far. */
  readonly hasChecked: boolean;
  /** The step's element as it is now, rebuilt or not. Undefined once it has left with its page. */
  elementNow(): Promise<PageElement | undefined>;
  note(note: string): void;
  readonly users: Users;
  /** Gives the step its whole time again, after a wait that was not its own. */
  restartClock(): void;
  /** Waits for the site to answer every write. Gives the error for one that it does not. */
  writesAnswered(): Promise<TaskError | undefined>;
  /** Says that the control was as the step wants it already, so the page has nothing to save. */
  noteUnchanged(): void;
  /** Puts checks in the reports. */
  record(made: Made[]): void;
  /** Masks this value wherever it would be written or sent from now on. */
  keepSecret(value: string): void;
  /** For what is typed into a password field: the step types a secret in every row. */
  keepPassword(value: string): Promise<void>;
  isSecret(value: string): boolean;
  redact(text: string): string;
  /** The task has some of its own. */
  readonly hasSecrets: boolean;
  readonly runHasSecrets: boolean;
  readonly saveFile: SaveFile;
  /** Neither the task's time nor the step's runs out during `work`. */
  offTheClock(work: () => Promise<void>): Promise<void>;
  /** Takes the step's screenshot now, whatever the run's settings. */
  shoot(): Promise<void>;
}

interface Common<A> {
  /** The step's name in plans and reports. It never holds what is typed. */
  label(args: A): Template;
}

export interface Action<A> extends Common<A> {
  /**
   * `acts` and `submits` set the page to work, and are followed by settling. What `submits` did
   * shows only on the page, so the model may be asked about it, and its screenshot comes first.
   */
  effect: 'none' | 'acts' | 'submits';
  /** It only navigates or reads. Before any other action the task is marked, and is never resumed unasked. */
  harmless?: boolean;
  /** It leaves the tab's page, which must first have sent what it has put off, and been answered. */
  leaves?(args: A): boolean;
  /** The element to find before `act`. */
  aim?(args: A): { target: Target; intent: Intent } | undefined;
  /** Throws `Gone` only before it has sent any input, and is then run again on a fresh element. */
  act(args: A, context: StepContext): Promise<void>;
  /** Reads the step's own effect back, once the page has settled. */
  confirm?(args: A, context: StepContext): Promise<void>;
}

export interface Control<A> extends Common<A> {
  children(args: A): Step[];
  /** A round that fails is answered with its error, and does not end this step. */
  recovers?: boolean;
  /** Runs the children once in each scope that it yields, or else the one step that it has planned. */
  rounds(args: A, context: StepContext): Rounds<void>;
}

/** A step made while the task runs, with its planner's say on it. Either hook fails the step by throwing. */
export interface PlannedRound {
  scope: Scope;
  step: Step;
  beforeAction(context: StepContext): Promise<void>;
  afterAction(): void;
}

export type Rounds<T> = AsyncGenerator<Scope | PlannedRound, T, TaskError | undefined>;

export type Behaviour<A = unknown> = Action<A> | Control<A>;
export type StepDefinition = Syntax & Behaviour;

interface Written<F extends Fields> {
  key: keyof F & string;
  example: string;
  fields: F;
  bare?: boolean;
  complain?(args: ReadFields<F>): string | undefined;
}

const status = optional<Declared>(
  {
    schema: {
      title: 'an HTTP status such as 422, or refused',
      type: ['integer', 'string'],
      minimum: 100,
      maximum: 599,
      pattern: '^refused$',
    },
    read: (node) => (node.value === 'refused' ? 'refused' : Number(node.value)),
  },
  'The HTTP status with which the site must answer what this step sends, or `refused` for a refusal of any kind.',
);

export function defineStep<F extends Fields>(
  definition: Written<F> & Behaviour<ReadFields<F>>,
): StepDefinition {
  const maySend = 'effect' in definition && definition.effect !== 'none';
  const fields: F = maySend
    ? { ...definition.fields, status: definition.fields.status ?? status }
    : definition.fields;
  const { read } = refine(object(fields), (args) => definition.complain?.(args));
  return { ...definition, fields, read };
}

/** The value of a verb that takes none. */
export const nothing: Shape<true> = { schema: { title: 'no value', enum: [true, null] }, read: () => true };
