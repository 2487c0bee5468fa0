import { dirname, resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import type { Step } from '../core/step.js';
import { FILE_POLL_MS } from '../core/waits/debugging.js';
import { contentsOf } from '../lock/spec-contents.js';
import { loadConfig } from '../spec/config.js';
import { statOf } from '../spec/files.js';
import { loadProject, type ProjectOptions } from '../spec/index.js';

const UNQUOTED_TEMPLATE = /(?<=: )[^,:"'{}[\]$]*(?:\$\{[^}]*\}[^,"'{}[\]$]*)+/g;

/** The spec as one save left it. */
export interface Version {
  spec: Spec;
  settings: Settings;
}

/** Reads a spec, and notices when it, its sub-flows or its config are saved. */
export class SpecFiles {
  /** By path and not by handle, since many editors save by renaming a new file over the old one. */
  private readonly stamps = new Map<string, string>();
  private readonly file: string;
  private config?: string;
  private wasChanging = false;

  constructor(private readonly options: ProjectOptions) {
    this.file = resolve(options.files[0] ?? '');
    if (statOf(this.file)?.isDirectory())
      throw new UsageError('`taskrun debug` takes one spec file, not a folder.');
    this.follow(this.file);
  }

  /** Throws a UsageError for a spec with mistakes. */
  async load(): Promise<Version> {
    const { options, file } = this;
    try {
      this.config = loadConfig(options, resolve(), [file]).document?.file;
      for (const each of [this.config ?? file, '.env']) this.follow(each);
      const { specs, settings } = await loadProject(options);
      const spec = specs.find((each) => each.file === file);
      if (!spec) throw new UsageError('`taskrun debug` takes one spec file, not a pattern.');
      for (const { at } of contentsOf(spec).steps) this.follow(at.file);
      return { spec, settings };
    } catch (error) {
      if (error instanceof UsageError) for (const { at } of error.problems) if (at) this.follow(at.file);
      throw error;
    }
  }

  /** Reads one line as a step. It may use any name, as a sub-flow may: the running task knows which have values. */
  async readStep(line: string, { env }: Settings): Promise<Step> {
    const written = line.replace(/^- +/, '');
    const read = async (text: string) => {
      const { specs } = await loadProject({
        files: [],
        unsaved: { name: '_typed.yaml', text: `- ${text}` },
        purpose: 'inspect',
        cwd: dirname(this.file),
        config: this.config,
        profile: this.options.profile,
        env,
      });
      return specs[0]?.steps.at(-1) as Step;
    };
    // On one line, a step's keys need braces around them, and a `${…}` inside those needs quotes.
    const inBraces = `{ ${written.replace(UNQUOTED_TEMPLATE, (value) => JSON.stringify(value.trim()))} }`;
    return read(written)
      .catch((error) => (/^\w+: .*, *\w+: /.test(written) ? read(inBraces) : Promise.reject(error)))
      .catch((error) => {
        // The line is not quoted back, since it may hold a password that nothing has marked as one yet.
        throw error instanceof UsageError ? new UsageError(error.message) : error;
      });
  }

  /** A save has begun, and `watch` has yet to tell of it. */
  get isChanging(): boolean {
    return this.wasChanging || [...this.stamps].some(([file, stamp]) => stampOf(file) !== stamp);
  }

  /** Calls `onSave` once a changed file has stopped changing. Returns how to stop. */
  watch(onSave: () => void): () => void {
    const timer = setInterval(() => {
      const changed = [...this.stamps].filter(([file, stamp]) => stampOf(file) !== stamp);
      for (const [file] of changed) this.stamps.set(file, stampOf(file));
      if (this.wasChanging && changed.length === 0) onSave();
      this.wasChanging = changed.length > 0;
    }, FILE_POLL_MS);
    return () => clearInterval(timer);
  }

  private follow(path: string): void {
    const file = resolve(path);
    if (!this.stamps.has(file)) this.stamps.set(file, stampOf(file));
  }
}

function stampOf(file: string): string {
  const { ino, size, mtimeMs } = statOf(file) ?? {};
  return `${ino} ${size} ${mtimeMs}`;
}
