import { mkdir, readFile, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';
import type { UserBrowser } from '../../browser/context/user-browser.js';
import { EnvironmentError, messageOf, TaskError } from '../../core/errors.js';
import { whyOutOfReach } from '../../core/files/confinement.js';
import { safeFileName } from '../../core/files/file-name.js';
import type { Spec } from '../../core/spec.js';
import { hash } from '../../lock/hash.js';

const LARGEST_BASELINE = 50 * 1024 * 1024;

/** `NAME.snapshots` for `NAME.yaml`. */
export function baselineFolder(specFile: string): string {
  const { dir, name } = parse(specFile);
  return join(dir, `${name}.snapshots`);
}

interface Options {
  /** In place of the folder beside the spec. */
  folder?: string;
  /** With `--update-snapshots`: the files that the run has written so far. */
  written?: Set<string>;
  /** Puts an image in the run's folder, and gives its path there. */
  keep(name: string, png: Buffer): Promise<string>;
}

const ofBrowser = new WeakMap<UserBrowser, Baselines>();

/** One task's view of its spec's baselines. New ones wait in memory until the task has passed. */
export class Baselines {
  private readonly proposed = new Map<string, { png: Buffer; by: object }>();

  constructor(
    private readonly spec: Spec,
    private readonly options: Options,
  ) {}

  static of(browser: UserBrowser): Baselines {
    const baselines = ofBrowser.get(browser);
    if (!baselines) throw new Error('This page belongs to no task.');
    return baselines;
  }

  serve(browser: UserBrowser): void {
    ofBrowser.set(browser, this);
  }

  /** Two names never share a file. Engines draw differently, so each has files of its own. */
  fileName(name: string, engine = 'chromium'): string {
    const safe = safeFileName(`${name}.png`).replace(/\.png$/, '');
    const stem = safe === name.normalize('NFC') ? safe : `${safe}-${hash([name], 8)}`;
    return `${stem}${engine === 'chromium' ? '' : `.${engine}`}.png`;
  }

  shownPath(name: string): string {
    return `${baselineFolder(this.spec.path).replaceAll('\\', '/')}/${name}`;
  }

  /** As the check `by` is to see it: with what other checks of this task have proposed. */
  async read(name: string, by: object): Promise<Buffer | undefined> {
    const proposal = this.proposed.get(name);
    if (proposal && proposal.by !== by) return proposal.png;
    const file = this.fileOf(name);
    const refusal = whyOutOfReach(this.spec.confinement, file);
    if (refusal) throw new TaskError('NOT_ALLOWED', refusal);
    try {
      if ((await stat(file)).size > LARGEST_BASELINE) throw new Error('it is over the limit of 50 MB');
      return await readFile(file);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw new TaskError('CHECK_ERROR', `${this.shownPath(name)} cannot be read: ${messageOf(error)}.`);
    }
  }

  /** A run writes each baseline once. Another row or check with the same name has to match it. */
  mayReplace(name: string, by: object): boolean {
    return (
      this.options.written?.has(this.fileOf(name)) === false && (this.proposed.get(name)?.by ?? by) === by
    );
  }

  /** With no image, takes the proposal back. */
  propose(name: string, by: object, png?: Buffer): void {
    if (png) this.proposed.set(name, { png, by });
    else this.proposed.delete(name);
  }

  keep(name: string, png: Buffer): Promise<string> {
    return this.options.keep(name, png);
  }

  async commit(): Promise<void> {
    for (const [name, { png }] of this.proposed) {
      const file = this.fileOf(name);
      if (this.options.written?.has(file)) continue;
      this.options.written?.add(file);
      try {
        await mkdir(dirname(file), { recursive: true });
        await writeFile(`${file}.${process.pid}.tmp`, png);
        await rename(`${file}.${process.pid}.tmp`, file);
      } catch (error) {
        throw new EnvironmentError(`Could not write ${file}: ${messageOf(error)}.`);
      }
    }
  }

  private fileOf(name: string): string {
    return join(this.options.folder ?? baselineFolder(this.spec.file), name);
  }
}
