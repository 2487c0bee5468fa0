// What the rest of the program may know about a verb. Nothing outside `verbs/` depends on a verb's name.

import type { Control } from '../browser/queries/digest.js';
import type { PlannedStep } from '../core/plan.js';
import type { Settings } from '../core/settings.js';
import type { Position } from '../core/source.js';
import type { Check, Session } from '../core/step.js';
import type { Intent, Target } from '../core/target.js';
import type { Template } from '../core/values/template.js';

/** A file path as a spec wrote it. */
export interface UploadPath {
  written: Template;
  /** Absolute: the folder of the file that it was written in. */
  folder: string;
}

/** `A` is the verb's arguments. Every default is the safe choice. */
export interface Traits<A = unknown> {
  /** The step's name in plans and reports. It never holds what is typed. */
  label(args: A): Template;
  /** What it types or chooses, for the HTML report. */
  input?(args: A): Template[] | undefined;
  /**
   * An action's effect on the page. After `acts` and `submits`, the step waits for the page to settle. The result
   * of `submits` shows only on the page, so the model may be asked about it, and its screenshot is taken first.
   */
  effect?: 'none' | 'acts' | 'submits';
  /** It only navigates or reads. Any other action marks the task on disk first, so that no resume repeats it. */
  isReadOnly?: boolean;
  /** The same, where it depends on the arguments. */
  onlyReads?(args: A): boolean;
  /** It never touches the page. A spec of such steps, with checks on data only, starts no browser. */
  needsNoPage?(args: A): boolean;
  /** It leaves nothing behind that clearing a page would miss, so the next task may reuse the page. */
  allowsPageReuse?: boolean;
  /** The element to find before it acts. */
  target?(args: A): { target: Target; intent: Intent } | undefined;

  /** It opens a page, so a popup that follows is not a reply to it. */
  navigates?: boolean;
  /** It leaves the tab's page, whose delayed writes must be sent and answered first. */
  leavesPage?(args: A): boolean;
  /** It reads the whole page, so popups are closed first. */
  readsPage?: boolean;
  /** It waits for the page, so popups are closed meanwhile. */
  waits?: boolean;
  /** Its input goes to wherever the focus is. */
  needsFocus?: boolean;
  /** It may go to a new tab, so such tabs are not closed as adverts. */
  switchesTabs?: boolean;
  usesClipboard?(args: A): boolean;

  /** The checks that it exists to make. */
  checks?(args: A, at: Position): Check[];
  /** The address that it opens. Its host counts as one of the spec's own. */
  address?(args: A): Template;
  /** The login that it switches to. */
  session?(args: A): Session;
  /** The local files that it sends. The queue copies them to the worker. */
  uploads?(args: A): UploadPath[];
  /** What it saves is a description of a file, with the file's text or rows. */
  savesFile?: boolean;
  /** Its `save` is for a result of its own, and not for its `response`. */
  savesOwnResult?: boolean;
  /** It passes even if the value that it saves is empty. */
  maySaveEmpty?: boolean;

  /** A model plans its child steps. A child's failure is handed to it, and does not end it. */
  plansSteps?: boolean;
  /** Its child steps are those of another file, and run once. */
  isSubflow?: boolean;
  /** Without this, a model cannot plan the verb, and a lock cannot replay it. */
  plan?: PlanTraits<A>;

  /** False where the HTTP and MCP service should have no operation for it. */
  hasOperation?: false;
  /** For a caller of the service who wants its result at once: arguments that save that as `result`. */
  asQuestion?(args: A): A | undefined;
  /** It types one character, which may be part of a password. */
  typesCharacter?(args: A): boolean;
  /** The keys that hold paths relative to the spec's file. */
  pathKeys?: string[];
}

export interface PlanTraits<A = unknown> {
  /** What the model is told of it. Without this, only taskrun itself adds it to a plan. */
  help?: string;
  /** Other forms of it that the model is offered: what it is told of each, by name. */
  variants?: Record<string, string>;
  /** Its place in the list that the model is shown. Verbs without one come last. */
  rank?: number;
  isOffered?(settings: Pick<Settings, 'search'>): boolean;
  /** Set if it needs a control. */
  intent?: Intent;
  /** What its text is, if it takes one. Only `input` may be a secret. */
  text?: 'input' | 'option' | 'key' | 'address' | 'query' | 'words';
  /** It gives the sentence's result. Its text is the sentence itself, and the model names the fields. */
  readsResult?: boolean;
  /** The only texts that it may have. The first is the default. */
  texts?: string[];
  /** Whether it submits the form of its field. The form's button is then checked against the spec's `never`. */
  submitsForm?(text: string): boolean;
  /** Models mix up the verbs that set a control. This gives the one that fits. */
  verbFor?(control: Control, text: string): string;
  args(target: Target | undefined, text: Template, planned: PlannedStep & { at: Position }): Partial<A>;
}

/** The traits of every verb, by its name. */
export type Verbs = ReadonlyMap<string, Traits>;

export function isReadOnly(verb: Traits, args: unknown): boolean {
  return verb.isReadOnly ?? verb.onlyReads?.(args) ?? false;
}
