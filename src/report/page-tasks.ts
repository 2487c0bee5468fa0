// What index.html holds about each task.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { withoutRepeat } from '../core/repeats.js';
import type { TaskResult } from '../core/results.js';
import { excerptOf } from './data-excerpt.js';
import type { History } from './history/history.js';
import { outcomeOf } from './outcomes.js';
import type { Listing, TaskData, TaskDetails } from './page-data.js';
import { noticesOf, shorten } from './wording.js';

/** Of a larger result, only a part of the data is embedded. */
export const MAX_EMBEDDED_BYTES = 1_000_000;
const MAX_PROBLEM_LENGTH = 500;

export class PageTasks {
  private readonly withDownloads: Set<string>;

  constructor(
    private readonly dir: string,
    private readonly history?: History,
  ) {
    const folder = join(dir, 'downloads');
    const found = existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
    this.withDownloads = new Set(found.filter((each) => each.isDirectory()).map(({ name }) => name));
  }

  listing(result: TaskResult): Listing {
    const { id, name, spec, status, ms, tags, row, repeat, error, reason } = result;
    const kinds = new Set(result.steps.flatMap(noticesOf).map((notice) => notice.kind));
    if (result.retried) kinds.add('retried');
    if (result.mocks?.length) kinds.add('mocked');
    return {
      ...{ id, name, spec, status, ms, tags, row, repeat },
      notices: [...kinds],
      problem: error ? shorten(error.message, MAX_PROBLEM_LENGTH) : reason,
      code: error?.code,
      outcome: repeat ? outcomeOf(result) : undefined,
      history: this.history?.outcomes[withoutRepeat(id)],
    };
  }

  details({ data: _, ...result }: TaskResult): TaskDetails {
    return { ...result, lastPass: this.history?.lastPasses[result.id] };
  }

  /** `bytes` is the size of the whole result. */
  data({ id, data }: TaskResult, bytes: number): TaskData {
    const excerpt = bytes > MAX_EMBEDDED_BYTES ? excerptOf(data, MAX_EMBEDDED_BYTES / 2) : undefined;
    const names = this.withDownloads.has(id) ? readdirSync(join(this.dir, 'downloads', id)) : undefined;
    const downloads = names?.map((name) => `downloads/${id}/${name}`);
    return { data: excerpt ?? data, isPartial: excerpt && true, downloads };
  }
}
