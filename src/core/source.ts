/** A place in a file that a person wrote. Lines and columns count from 1. */
export interface Position {
  /** Relative to the working folder, with forward slashes. */
  file: string;
  line: number;
  column: number;
  /** The whole source line. */
  source: string;
}

/** A mistake found before anything runs. The message says what to write instead. */
export interface Problem {
  message: string;
  at?: Position;
  /** The var that the run has to supply, when that is the mistake. */
  missingVar?: string;
}

export function formatPosition({ file, line, column }: Position): string {
  return `${file}:${line}:${column}`;
}
