import { isRealKey } from '../../core/names/password.js';
import { Redactor, type SharedSecrets } from '../../core/secrets/redactor.js';
import { isEverydayWord, SecretSet } from '../../core/secrets/secret-set.js';
import type { Settings } from '../../core/settings.js';
import { secretsInAddress } from './addresses.js';

/** Sites hand out tokens without end, so only between this many and twice as many of the latest are kept. */
const MOST_LEARNT = 5000;
/** It is spent by the time that another task could show it, and would be taken for any number. */
const ONE_TIME_CODE = /^\d{6,8}$/;

/** Every secret of a run that this process knows of. Each task's redactor draws on it and adds to it. */
export class Registry implements SharedSecrets {
  readonly redactor = new Redactor(this);
  private readonly known = new SecretSet();
  private learnt: [latest: SecretSet, earlier: SecretSet] = [new SecretSet(), new SecretSet()];

  constructor({ model, search, server, queue, cdp, secrets = [], env }: Settings) {
    for (const name of secrets) this.add(env[name] ?? '');
    for (const key of [model?.apiKey ?? '', search?.apiKey ?? ''].filter(isRealKey)) this.add(key);
    const addresses = [model?.baseUrl, search?.url, server?.url, server?.command, queue, cdp];
    for (const secret of addresses.flatMap((address) => secretsInAddress(address))) this.add(secret);
  }

  get sets(): SecretSet[] {
    return [this.known, ...this.learnt];
  }

  /** For as long as the run lasts. False if it was there already. */
  add(secret: string): boolean {
    const { size } = this.known;
    this.known.add(secret);
    return this.known.size > size;
  }

  learn(secret: string): void {
    // A test that types the password `wrong` has not made a secret of that word for all the others.
    if (this.known.has(secret) || isEverydayWord(secret) || ONE_TIME_CODE.test(secret)) return;
    if (this.learnt[0].size >= MOST_LEARNT) this.learnt = [new SecretSet(), this.learnt[0]];
    this.learnt[0].add(secret);
  }
}
