// Many elements share their ancestors. While nothing on the page changes, each is looked at once.

let answers: Map<unknown, Map<unknown, unknown>> | undefined;

/** For work that changes nothing on the page. */
export function whileStill<T>(work: () => T): T {
  const outer = answers;
  answers ??= new Map();
  try {
    return work();
  } finally {
    answers = outer;
  }
}

/** The same functions, each run inside `whileStill`. */
export function stillCalls<T extends Record<string, (...args: never[]) => unknown>>(calls: T): T {
  const entries = Object.entries(calls).map(([name, call]) => [
    name,
    (...args: never[]) => whileStill(() => call(...args)),
  ]);
  return Object.fromEntries(entries) as T;
}

/** Inside `whileStill`, the answer is kept by the first argument. */
export function remembered<Args extends [unknown, ...unknown[]], T>(ask: (...args: Args) => T) {
  return (...args: Args): T => {
    if (!answers) return ask(...args);
    const known = answers.get(ask) ?? new Map<unknown, unknown>();
    answers.set(ask, known);
    if (!known.has(args[0])) known.set(args[0], ask(...args));
    return known.get(args[0]) as T;
  };
}
