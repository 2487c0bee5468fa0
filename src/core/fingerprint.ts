/** What kind of control an element is. Only kinds that do the same job can replace each other. */
export const KINDS = [
  'link',
  'button',
  'submit',
  'field',
  'password',
  'chooser',
  'toggle',
  'radio',
  'file',
  'other',
] as const;

export type Kind = (typeof KINDS)[number];

/** An element as the page has it now: all that a fingerprint is made of, and matched against. */
export interface ElementSnapshot {
  kind: Kind;
  /** Everything that it is called, best first. */
  names: string[];
  /** Where a plain link leads. */
  href?: string;
  /** Its id, test id and form name, where a person chose them. */
  marks: string[];
  classes: string[];
  /** Whether other controls on the page are called the same. */
  hasTwins: boolean;
  /** The texts that tell its row, card or dialog from others. */
  row: string[];
  /** Every text near it. */
  around: string[];
  /** What its attributes and its row's hold, such as a record's id. */
  values: string[];
  /** The headings over it, nearest first. */
  headings: string[];
  /** The names of the first fields in its form. */
  form: string[];
  inDialog: boolean;
  /** In a row, an item or a card, where an id may belong to whichever record is there. */
  inRow: boolean;
  page: string;
  title: string;
}

/** What the lock keeps of a snapshot. Its texts are templates. What varied, or was secret, is left out. */
export type Fingerprint = {
  kind: Kind;
  /** Empty for a control with no name. */
  names?: string[];
  href?: string;
  marks?: string[];
  classes?: string[];
  hasTwins?: true;
  row?: string[];
  heading?: string;
  form?: string[];
  inDialog?: true;
  page?: string;
  title?: string;
};
