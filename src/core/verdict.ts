/** Text that a model may quote. The label is ours, and is never quotable. */
export interface Evidence {
  label: string;
  text: string;
}

export interface Question {
  /** For `step`, the claim is the step's name and the evidence is what changed. */
  kind: 'claim' | 'goal' | 'step';
  claim: string;
  /** What the task is for, as background. */
  goal?: string;
  evidence: Evidence[];
  /** The writes that the page has sent, a line each. They cannot be quoted: a site may answer 200 and refuse. */
  writes?: string[];
  /** A JPEG. */
  image?: Buffer;
}

export interface Verdict {
  answer: 'yes' | 'no' | 'unsure';
  reason: string;
  /** The evidence's own words, when taskrun found the model's quote there and it means something. */
  quote?: string;
  /** What the model offered, when it was not found or too short. */
  claimedQuote?: string;
}
