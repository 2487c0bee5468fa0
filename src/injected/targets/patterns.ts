// A runaway regular expression would freeze the page, where nothing can stop it. So the page only
// collects what it wants to know; Node answers under a time limit, and calls again.

export type PatternQuestion = [pattern: string, text: string];
export type PatternAnswer = [...PatternQuestion, fits: boolean];

let known = new Map<string, boolean>();
let open: PatternQuestion[] = [];

export function fitsPattern(pattern: string, text: string): boolean {
  const answer = known.get(`${pattern}\0${text}`);
  if (answer === undefined) open.push([pattern, text]);
  return answer ?? false;
}

export function withAnswers<T>(
  answers: PatternAnswer[],
  work: () => T,
): { value: T; questions: PatternQuestion[] } {
  known = new Map(answers.map(([pattern, text, fits]) => [`${pattern}\0${text}`, fits]));
  open = [];
  return { value: work(), questions: open };
}
