import { resolve } from 'node:path';
import { UsageError } from '../core/errors.js';
import type { Settings } from '../core/settings.js';
import { statOf } from '../spec/files.js';
import { loadSettings, type SettingsOptions } from '../spec/index.js';
import { ServedFolder } from './folder.js';
import type { ServiceLimits } from './limits.js';
import { Pages } from './pages/pages.js';
import { Runs } from './runs/runs.js';
import { SharedResources } from './shared.js';

interface ServiceOptions extends SettingsOptions {
  folder: string;
  limits: ServiceLimits;
  version: string;
}

/** The pages and runs behind the HTTP API, the MCP server and `taskrun browser`. */
export class Service {
  readonly folder: ServedFolder;
  readonly pages: Pages;
  readonly runs: Runs;
  readonly limits: ServiceLimits;
  readonly version: string;
  private readonly shared: SharedResources;

  private constructor(
    { folder, limits, version, ...options }: ServiceOptions,
    readonly settings: Settings,
  ) {
    this.limits = limits;
    this.version = version;
    this.folder = new ServedFolder(resolve(folder), options);
    this.shared = new SharedResources(settings);
    this.pages = new Pages(this.folder, this.shared, settings, limits);
    this.runs = new Runs(this.folder, this.shared, limits.runs);
  }

  static async start(options: ServiceOptions): Promise<Service> {
    if (!statOf(options.folder)?.isDirectory())
      throw new UsageError(`There is no folder ${options.folder}. Name the folder that holds the specs.`);
    return new Service(options, await loadSettings(options));
  }

  /** Runs are cancelled, and still clean up and write their reports. */
  async close(): Promise<void> {
    await Promise.all([this.pages.end(), this.runs.close()]);
    await this.shared.close();
  }
}
