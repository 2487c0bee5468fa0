import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { afterFile } from '../support/cleanup.js';

export const PASSWORD = 'gate-Pass-9731';

export function certify(dir) {
  const make = (name, ...lock) =>
    execFileSync(
      'openssl',
      [
        'req',
        '-x509',
        '-newkey',
        'ec',
        '-pkeyopt',
        'ec_paramgen_curve:P-256',
        '-subj',
        `/CN=${name}`,
        '-keyout',
        `${name}.key`,
        '-out',
        `${name}.pem`,
        ...lock,
      ],
      { cwd: dir, stdio: 'ignore' },
    );
  make('server', '-nodes');
  make('client', '-passout', `pass:${PASSWORD}`);
}

export async function serveTls(dir, asksForCertificate) {
  const read = (name) => readFileSync(join(dir, name));
  const options = {
    key: read('server.key'),
    cert: read('server.pem'),
    ca: read('client.pem'),
    requestCert: asksForCertificate,
  };
  const server = createServer(options, (request, response) => {
    response.setHeader('content-type', 'text/html');
    response.end(`Hello ${request.socket.getPeerCertificate().subject?.CN ?? 'stranger'}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterFile(() => new Promise((closed) => server.close(closed).closeAllConnections()));
  return `https://127.0.0.1:${server.address().port}`;
}
