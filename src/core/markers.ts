/** Lettered dots at known places in a picture that a model points at. */
export interface Markers {
  /** The size of the whole picture, which has room for them beside the screenshot. */
  width: number;
  height: number;
  dots: { letter: string; x: number; y: number }[];
}
