// With `--repeat-each`, every repeat is a task of its own. The first has the task's usual id, and the others a suffix.

const SUFFIX = /_r(\d+)/;

export const repeatId = (id: string, repeat: number) => (repeat > 1 ? `${id}_r${repeat}` : id);

/** The id that all repeats of a task share, in every run. */
export const withoutRepeat = (id: string) => id.replace(SUFFIX, '');

export const repeatOf = (id: string) => Number(SUFFIX.exec(id)?.[1] ?? 1);
