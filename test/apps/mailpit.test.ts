import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { expect, test } from 'vitest';
import { afterFile } from '../support/cleanup.js';
import { project, serve, taskrun } from '../support/index.js';
import { install, start } from './mailpit/site.js';

async function sendMail(port: number, to: string, text: string) {
  const socket = connect(port, '127.0.0.1');
  const message = `To: ${to}\r\nSubject: Your code\r\n\r\n${text}\r\n.`;
  for (const line of [
    'HELO shop',
    'MAIL FROM:<shop@example.com>',
    `RCPT TO:<${to}>`,
    'DATA',
    message,
    'QUIT',
  ]) {
    await once(socket, 'data');
    socket.write(`${line}\r\n`);
  }
  socket.end();
}

test("the manual's sign-up reads its code from a real Mailpit", { timeout: 600_000 }, async ({ skip }) => {
  const missing = await install();
  skip(missing !== undefined, missing);
  const mailpit = await start(project());
  afterFile(mailpit.stop);
  const code = String(randomInt(100_000, 1_000_000));
  let address = '';
  const site = await serve({
    '/sign-up':
      '<form method="post" action="/code"><label>Email <input name="to"></label><button>Sign up</button></form>',
    '/code': (_request, _response, body) => {
      address = new URLSearchParams(body).get('to');
      void sendMail(mailpit.smtpPort, address, `Your code is ${code}.`);
      return '<form method="post" action="/done"><label>Code <input name="code"></label><button>Confirm</button></form>';
    },
    '/done': (_request, _response, body) => (body === `code=${code}` ? `Welcome, ${address}` : 'Wrong code'),
  });
  const manual = readFileSync(new URL('../../docs/api-steps.md', import.meta.url), 'utf8');
  const recipe = manual.split('```yaml').at(-1).split('```')[0].replace('https://shop.example.com', site.url);

  const run = await taskrun(['a.yaml', '--var', `mailpit=${mailpit.url}`], {
    cwd: project({ 'a.yaml': recipe }),
  });
  expect(run.code, run.stdout + run.stderr).toBe(0);
  expect(run.results[0].data.code).toBe(code);
});
