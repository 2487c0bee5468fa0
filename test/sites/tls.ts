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
  const pack = `pkcs12 -export -in client.pem -inkey client.key -out client.pfx -passin pass:${PASSWORD} -passout pass:${PASSWORD}`;
  execFileSync('openssl', pack.split(' '), { cwd: dir, stdio: 'ignore' });
}

export async function serveTls(dir, asksForCertificate, asksForPassword = false) {
  const read = (name) => readFileSync(join(dir, name));
  const options = {
    key: read('server.key'),
    cert: read('server.pem'),
    ca: read('client.pem'),
    requestCert: asksForCertificate,
  };
  const server = createServer(options, (request, response) => {
    response.setHeader('content-type', 'text/html');
    if (asksForPassword && request.headers.authorization !== `Basic ${btoa(`ann:${PASSWORD}`)}`)
      return void response.writeHead(401, { 'www-authenticate': 'Basic realm="x"' }).end('No');
    response.end(`Hello ${request.socket.getPeerCertificate().subject?.CN ?? 'stranger'}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterFile(() => new Promise((closed) => server.close(closed).closeAllConnections()));
  return `https://127.0.0.1:${server.address().port}`;
}
