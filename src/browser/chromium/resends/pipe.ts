// A file name whose contents come straight to this process. They never reach a disk, and take no room.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { constants, openSync, rmSync } from 'node:fs';
import { createServer, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';

export interface Pipe {
  path: string;
  close(): void;
}

export async function openPipe(onLine: (line: string) => void): Promise<Pipe> {
  const name = `taskrun-${randomUUID()}`;
  const read = (input: Socket) => {
    createInterface({ input: input.unref() })
      .on('line', onLine)
      .on('error', () => {});
  };
  if (process.platform === 'win32') {
    const path = `\\\\.\\pipe\\${name}`;
    const server = createServer(read).listen(path).unref();
    return { path, close: () => server.close() };
  }
  const path = join(tmpdir(), name);
  await promisify(execFile)('mkfifo', ['-m', '600', path]);
  // Held open for writing too, it does not end before its writer has come.
  const socket = new Socket({ fd: openSync(path, constants.O_RDWR | constants.O_NONBLOCK), writable: false });
  read(socket);
  const close = () => {
    process.off('exit', close);
    socket.destroy();
    rmSync(path, { force: true });
  };
  process.on('exit', close);
  return { path, close };
}
