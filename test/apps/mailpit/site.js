// Mailpit, which catches mail and shows it through an API. It listens on loopback only.
import { spawnSync } from 'node:child_process';
import { freePort } from '../../support/free-port.js';
import { fromCondaForge } from '../harness/install.js';
import { launch } from '../harness/servers.js';

const isOnPath = spawnSync('mailpit', ['--help']).error === undefined;
const packaged = fromCondaForge('mailpit');

export const install = async () => (isOnPath ? undefined : packaged.install());

export async function start(cwd) {
  const smtpPort = await freePort();
  const command = (port) => [
    isOnPath ? 'mailpit' : packaged.program,
    `--listen=127.0.0.1:${port}`,
    `--smtp=127.0.0.1:${smtpPort}`,
    '--disable-version-check',
    '--smtp-disable-rdns',
  ];
  return { ...(await launch(command, { cwd, ready: '/readyz' })), smtpPort };
}
