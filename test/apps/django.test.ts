import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { freePort, project, taskrun } from '../support/index.js';
import { createSite, install, PYTHON } from './django/site.js';

const SPEC = readFileSync(new URL('django-users.yaml', import.meta.url), 'utf8');
const SECRETS = { ADMIN_PASSWORD: 'correct horse & battery', NEW_PASSWORD: 'plum-blossom-7391' };
const USERS = 'from django.contrib.auth.models import User;';

const lineOf = (text: string) => SPEC.split('\n').findIndex((line) => line.includes(text)) + 1;

describe('the Django admin', () => {
  let missing: string | undefined;
  let cwd: string;
  let manage: ReturnType<typeof createSite>;

  const django = (code: string) => manage('shell', '--verbosity', '0', '--command', USERS + code).trim();
  const addUser = (flags: string[], env = SECRETS) => taskrun(['users.yaml', ...flags], { cwd, env });

  beforeAll(async () => {
    missing = await install();
    if (missing && process.env.CI) throw new Error(missing);
    if (missing) return console.warn(`Skipped. ${missing}`);

    const address = `127.0.0.1:${await freePort()}`;
    const server = {
      command: `"${PYTHON}" manage.py runserver --noreload ${address}`,
      url: `http://${address}`,
    };
    cwd = project({
      'users.yaml': SPEC,
      'taskrun.config.yaml': JSON.stringify({ baseUrl: server.url, server }),
    });
    manage = createSite(cwd, SECRETS.ADMIN_PASSWORD);
    django(
      `[User.objects.create(username=name, email=name + '@example.com') for name in ['mei.chen', 'tom']]`,
    );
  });

  beforeEach(({ skip }) => skip(missing !== undefined, missing));

  test('logs in, adds a user, searches, and accepts the table', async () => {
    const { code, stdout, results, dir } = await addUser([]);

    expect(code, stdout).toBe(0);
    expect(results[0].data.users).toMatchObject([
      { Username: 'mei.chen', 'Email address': 'mei.chen@example.com' },
      { Username: 'mei.lin', 'Email address': 'mei.lin@example.com', 'First name': '梅' },
    ]);
    const password = JSON.stringify(SECRETS.NEW_PASSWORD);
    const stored = django(
      `u = User.objects.get(username='mei.lin'); print(u.is_staff, u.check_password(${password}))`,
    );
    expect(stored).toBe('True True');

    const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const written = [stdout, ...files.map((file) => readFileSync(join(file.parentPath, file.name), 'utf8'))];
    for (const secret of Object.values(SECRETS)) expect(written.join('\n')).not.toContain(secret);
  });

  test('fails at the login with a wrong password, and adds nobody', async () => {
    const wrong = { ...SECRETS, ADMIN_PASSWORD: 'not the password' };
    const { code, stdout, results } = await addUser(['--var', 'user=mei.wu'], wrong);

    expect(code, stdout).toBe(1);
    expect(results[0].error.code).toBe('CHECK_FAILED');
    expect(stdout).toContain(`users.yaml:${lineOf('see: Site administration')}:`);
    expect(results[0].error.at).toContain(`users.yaml:${lineOf('see: Site administration')}:`);
    expect(django(`print(User.objects.filter(username='mei.wu').count())`)).toBe('0');
  });

  test('fails at the criterion when a row is missing', async () => {
    const { code, stdout, results } = await addUser([
      '--var',
      'user=mei.zhao',
      '--var',
      'colleague=mei.gone',
    ]);

    expect(code, stdout).toBe(1);
    expect(results[0].error.at).toContain(`users.yaml:${lineOf('$vars.colleague in')}:`);
    expect(results[0].steps.at(-1).checks.map(({ status }) => status)).toEqual([
      'passed',
      'passed',
      'passed',
      'failed',
    ]);
  });
});
