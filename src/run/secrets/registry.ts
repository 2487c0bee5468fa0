import { isRealKey } from '../../core/names/password.js';
import { Redactor, type SharedSecrets } from '../../core/secrets/redactor.js';
import { isCommonWord, SecretSet } from '../../core/secrets/secret-set.js';
import type { Settings } from '../../core/settings.js';
import { secretsInUrl } from './url-secrets.js';

/** Sites keep issuing tokens, so only the latest are kept: between this many and twice as many. */
const MAX_LEARNED = 5000;
/** It has expired before another task could show it, and would match unrelated numbers. */
const ONE_TIME_CODE = /^\d{6,8}$/;

/** Every secret of the run that this process knows. Each task's redactor reads it and adds to it. */
export class SecretRegistry implements SharedSecrets {
  readonly redactor = new Redactor(this);
  private readonly known = new SecretSet();
  private learned: [latest: SecretSet, earlier: SecretSet] = [new SecretSet(), new SecretSet()];

  constructor({ model, search, server, queue, cdp, secrets = [], env }: Settings) {
    for (const name of secrets) this.add(env[name] ?? '');
    for (const key of [model?.apiKey ?? '', search?.apiKey ?? ''].filter(isRealKey)) this.add(key);
    const addresses = [model?.baseUrl, search?.url, server?.url, server?.command, queue, cdp];
    for (const secret of addresses.flatMap((address) => secretsInUrl(address))) this.add(secret);
  }

  get sets(): SecretSet[] {
    return [this.known, ...this.learned];
  }

  /** Keeps it for the whole run. False if it was already known. */
  add(secret: string): boolean {
    const { size } = this.known;
    this.known.add(secret);
    return this.known.size > size;
  }

  learn(secret: string): void {
    // If one test types the password `wrong`, that word must not be masked in all the others.
    if (this.known.has(secret) || isCommonWord(secret) || ONE_TIME_CODE.test(secret)) return;
    if (this.learned[0].size >= MAX_LEARNED) this.learned = [new SecretSet(), this.learned[0]];
    this.learned[0].add(secret);
  }
}
