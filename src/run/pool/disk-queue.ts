import { randomUUID } from 'node:crypto';
import { closeSync, openSync, readSync, unlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withWriteErrors } from '../../report/disk.js';

/**
 * A queue on disk. Rows wait here, so that they take no memory and their source file can be edited during the run. It
 * may hold secrets, so its file is unlinked at once and disappears with the process.
 */
export class DiskQueue<T> {
  private readonly fd: number;
  private readonly sizes: number[] = [];
  private taken = 0;
  private position = 0;

  constructor() {
    const file = join(tmpdir(), `taskrun-${randomUUID()}`);
    this.fd = withWriteErrors(file, () => openSync(file, 'ax+', 0o600));
    unlinkSync(file);
  }

  get length(): number {
    return this.sizes.length - this.taken;
  }

  push(value: T): void {
    const bytes = Buffer.from(JSON.stringify(value));
    withWriteErrors(tmpdir(), () => writeFileSync(this.fd, bytes));
    this.sizes.push(bytes.length);
  }

  shift(): T | undefined {
    if (this.length === 0) return undefined;
    const bytes = Buffer.allocUnsafe(this.sizes[this.taken++] ?? 0);
    this.position += readSync(this.fd, bytes, 0, bytes.length, this.position);
    return JSON.parse(bytes.toString());
  }

  close(): void {
    closeSync(this.fd);
  }
}
