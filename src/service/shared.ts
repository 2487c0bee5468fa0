import { BrowserPool } from '../browser/launch/pool.js';
import type { Settings } from '../core/settings.js';
import type { Spec } from '../core/spec.js';
import { registryFor } from '../run/secrets/collect-secrets.js';
import { maskError } from '../run/secrets/mask-error.js';
import { type RunningServer, startServer } from '../run/site-server.js';

/** The browser and the config's server. All pages and runs share them, so none may stop them. */
export class SharedResources {
  readonly browser: BrowserPool;
  private readonly servers = new Map<string, Promise<RunningServer>>();
  private readonly ending = new AbortController();

  constructor(settings: Settings) {
    this.browser = new BrowserPool(settings);
  }

  async startServer(settings: Settings, specs: Spec[] = []): Promise<void> {
    const { server, env } = settings;
    if (!server) return;
    const starting = this.servers.get(server.url) ?? startServer(server, env, this.ending.signal);
    this.servers.set(server.url, starting);
    await starting.catch((error) => {
      this.servers.delete(server.url);
      throw maskError(error, registryFor(specs, settings).redactor);
    });
  }

  async close(): Promise<void> {
    this.ending.abort();
    const stopping = [...this.servers.values()].map(async (server) => (await server).stop());
    await Promise.allSettled([this.browser.close(), ...stopping]);
  }
}
