import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Settings } from '../../core/settings.js';
import { asTemplate } from '../../core/values/template.js';
import { IDLE_PAGE_CHECK_MS } from '../../core/waits/service.js';
import { Lock } from '../../lock/index.js';
import { createShared } from '../../run/shared.js';
import { LiveTask } from '../../run/task/live-task.js';
import { ServiceError } from '../errors.js';
import type { ServedFolder } from '../folder.js';
import type { ServiceLimits } from '../limits.js';
import type { SharedResources } from '../shared.js';
import { loadSteps } from './load-step.js';
import { LivePage } from './page.js';

export class Pages {
  private readonly open = new Map<string, LivePage>();
  /** The aliases of pages that are still opening, by id. They count against the limit too. */
  private readonly opening = new Map<string, string | undefined>();
  private readonly sweeper: NodeJS.Timeout;

  constructor(
    private readonly folder: ServedFolder,
    private readonly shared: SharedResources,
    private readonly settings: Settings,
    private readonly limits: ServiceLimits,
  ) {
    this.sweeper = setInterval(() => this.closeIdle(), Math.min(IDLE_PAGE_CHECK_MS, limits.idle)).unref();
  }

  get all(): LivePage[] {
    return [...this.open.values()];
  }

  get(name: string): LivePage {
    const page = this.open.get(name) ?? this.all.find(({ alias }) => alias === name);
    if (page) return page;
    throw new ServiceError(
      'PAGE_NOT_FOUND',
      `No open page has the id or alias ${JSON.stringify(name)}. A page that is left unused is closed.`,
    );
  }

  /** The page is closed again if its first URL fails or its caller disconnects. */
  async add(url: string | undefined, alias: string | undefined, signal: AbortSignal): Promise<LivePage> {
    const id = this.reserve(alias);
    let page: LivePage | undefined;
    try {
      page = await this.create(id, alias);
      await Promise.all([page.task.open(), this.startSiteOf(url)]);
      if (url !== undefined) await page.step({ goto: asTemplate(url) });
      if (signal.aborted)
        throw new ServiceError('INTERRUPTED', 'The caller disconnected before the page opened.');
      page.usedAt = Date.now();
      this.open.set(id, page);
      return page;
    } catch (error) {
      await page?.close();
      throw error;
    } finally {
      this.opening.delete(id);
    }
  }

  async close(pages = this.all): Promise<string[]> {
    for (const { id } of pages) this.open.delete(id);
    await Promise.all(pages.map((page) => page.close()));
    return pages.map(({ id }) => id);
  }

  async end(): Promise<void> {
    clearInterval(this.sweeper);
    await this.close();
  }

  private reserve(alias?: string): string {
    const taken = [...this.all.flatMap((page) => [page.id, page.alias]), ...[...this.opening].flat()];
    if (alias !== undefined && taken.includes(alias))
      throw new ServiceError(
        'ALIAS_EXISTS',
        `A page is already called ${JSON.stringify(alias)}. Close it, or choose another alias.`,
      );
    if (this.open.size + this.opening.size >= this.limits.pages)
      throw new ServiceError(
        'TOO_MANY_PAGES',
        `The limit of ${this.limits.pages} open pages is reached. Close one, or raise --max-pages.`,
      );
    const id = `p${randomBytes(6).toString('hex')}`;
    this.opening.set(id, alias);
    return id;
  }

  private async create(id: string, alias?: string): Promise<LivePage> {
    const { folder, shared } = this;
    // The caller checks its own steps, and asks for screenshots when it wants them.
    const settings: Settings = { ...this.settings, env: {}, screenshots: 'off', verify: 'written' };
    const dir = join(settings.out, 'pages', id);
    const closing = new AbortController();
    const run = {
      ...createShared(settings, shared.browser),
      dir,
      settings,
      reporter: { onEvent() {} },
      signal: closing.signal,
    };
    // No such lock exists, and none is written.
    const lock = await Lock.open(join(dir, 'page.yaml'));
    const task = new LiveTask({ id, spec: await loadSteps(folder, []), lock }, run);
    return new LivePage(id, alias, task, folder, closing);
  }

  private async startSiteOf(url?: string): Promise<void> {
    const { server } = this.settings;
    const isElsewhere =
      url && server && URL.canParse(url) && new URL(url).origin !== new URL(server.url).origin;
    if (!isElsewhere) await this.shared.startServer(this.settings);
  }

  private closeIdle(): void {
    const isIdle = ({ isBusy, usedAt }: LivePage) => !isBusy && Date.now() - usedAt >= this.limits.idle;
    void this.close(this.all.filter(isIdle));
  }
}
