// What the recorder in a page and `taskrun record` tell each other.
import type { JsonObject } from './json.js';
import type { Target } from './target.js';

export const RECORDER_BINDING = '__taskrunRecord';

/** A target, with its texts as the page has them. */
export interface Named {
  target: Target;
  /** Why it may not find the same element in a run. */
  doubt?: string;
}

/** Something that the person did. A later step with the same `id` corrects it. */
export interface RecordedStep extends Partial<Named> {
  id: string;
  at: number;
  verb: string;
  /** For a verb that takes no target, such as a key or an address. */
  value?: string;
  /** Its other keys. */
  options?: JsonObject;
  /** Its other targets. */
  targets?: Record<string, Target>;
  /** The element, while it is in the page. */
  ref?: string;
  /** What the row or card that it was done in is called. */
  subject?: string;
  /** Set if `options.with` is a password: what its field is called. */
  passwordField?: string;
  /** It only moved the focus, as far as is known. */
  onlyFocuses?: boolean;
  /** Its element came with the step before. */
  wasRevealed?: boolean;
  /** Earlier steps that turned out to be parts of this one. */
  replaces?: string[];
}

/** What a frame showed at one moment. */
export interface View {
  url: string;
  lines: string[];
  headings: string[];
  /** The message that came up since the last input. */
  notice?: string;
}

export interface PickedField {
  name: string;
  from: Target;
  /** For a list: what to read in each item, or `table`. */
  items?: Record<string, { from?: Target; attr?: string }> | 'table';
}

export type PickMode = 'check' | 'field' | 'list';

export type RecorderNote =
  | { type: 'step'; step: RecordedStep }
  | { type: 'drop'; id: string }
  | { type: 'dialog'; answer?: string }
  | { type: 'files'; id: string; files: { name: string; base64?: string }[] }
  | { type: 'view'; view: View }
  | { type: 'leaving' }
  | { type: 'arrived'; how: 'load' | 'reload' | 'back'; url: string; isByPerson?: boolean }
  | { type: 'check'; text: string; field?: Target }
  | { type: 'field'; field: PickedField }
  | { type: 'mode'; mode?: PickMode }
  | { type: 'undo' }
  | { type: 'finish' };

export interface RecorderState {
  mode?: PickMode;
  /** A line for the toolbar. */
  status: string;
  /** What the person has typed. Rows are named by it where possible. */
  typed: string[];
}
