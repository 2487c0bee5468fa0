import type { Settings } from '../../core/settings.js';
import { escapeRegex } from '../../core/text.js';
import { collectSecrets } from '../secrets/collect-secrets.js';
import type { Task } from '../task/types.js';

/** Addresses go to the run's folder and over the queue. There, a marker stands for each secret in them. */
export class Seal {
  private readonly values: string[];
  private readonly pattern: RegExp;

  constructor({ spec, setup }: Pick<Task, 'spec' | 'setup'>, { env }: Pick<Settings, 'env'>) {
    const written = new Set<string>();
    collectSecrets({ spec }, env, written);
    // A marker is a place in this list, so a variable keeps its place where it is not set.
    const secrets = [...spec.secrets.map((name) => env[name] ?? ''), ...written, ...(setup?.secrets ?? [])];
    this.values = secrets.flatMap((secret) => [secret, encodeURIComponent(secret)]);
    const longestFirst = this.values.filter(Boolean).sort((a, b) => b.length - a.length);
    this.pattern = new RegExp([...longestFirst, '$secret'].map(escapeRegex).join('|'), 'g');
  }

  /** A marker that a page wrote is escaped, or a link could ask for a secret. */
  close(address: string): string {
    const [origin = ''] = /^https?:\/\/[^/?#]*/.exec(address) ?? [];
    const marker = (found: string) =>
      this.values.includes(found) ? `$secret${this.values.indexOf(found)}$` : '%24secret';
    return origin + address.slice(origin.length).replace(this.pattern, marker);
  }

  /** A marker stays if this process lacks its secret. */
  open(sealed: string): string {
    return sealed.replace(/\$secret(\d+)\$/g, (marker, index) => this.values[Number(index)] || marker);
  }
}
