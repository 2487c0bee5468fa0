// The admin site of an untouched project, in four versions of Django. Needs Python 3.10 or 3.11.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const PASSWORD = 'bench-password-1';
const USERS = `from django.contrib.auth.models import User
User.objects.create_superuser('admin', 'admin@example.com', '${PASSWORD}')
for name in ['ann', 'anna', 'bob']: User.objects.create(username=name, email=name + '@example.com')`;

export const redesigns = [
  ['2.2.28', '4.2.20'],
  ['3.2.25', '5.2.20'],
];

export function start(version, { folder, port }) {
  const [library, cwd] = [join(folder, `dj-${version}`), join(folder, 'django-site')];
  if (!existsSync(library))
    execFileSync('python3', ['-m', 'pip', 'install', '-q', '--target', library, `django==${version}`]);
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd);
  const env = { PYTHONPATH: library };
  const python = (...args) => execFileSync('python3', args, { cwd, env: { ...process.env, ...env } });
  python('-m', 'django', 'startproject', 'office', '.');
  python('manage.py', 'migrate');
  python('manage.py', 'shell', '-c', USERS);
  return { command: ['python3', 'manage.py', 'runserver', '--noreload', `127.0.0.1:${port}`], cwd, env };
}

export const pages = {
  login: {
    path: '/admin/login/',
    targets: {
      name: { fill: '#id_username' },
      password: { fill: '#id_password' },
      submit: { click: '[type=submit][value="Log in"]' },
    },
  },
  index: {
    path: '/admin/login/?next=/admin/',
    async prepare(page) {
      await page.fill('#id_username', 'admin');
      await page.fill('#id_password', PASSWORD);
      await page.keyboard.press('Enter');
      await page.waitForURL((url) => url.pathname === '/admin/');
    },
    targets: {
      users: { click: 'a[href="/admin/auth/user/"]' },
      'add user': { click: 'a[href="/admin/auth/user/add/"]' },
      'add group': { click: 'a[href="/admin/auth/group/add/"]' },
      'log out': { click: 'a[href="/admin/logout/"], #logout-form button' },
      'change password': { click: 'a[href="/admin/password_change/"]' },
    },
  },
  users: {
    path: '/admin/auth/user/',
    targets: {
      query: { fill: '#searchbar' },
      search: { click: '#changelist-search [type=submit]' },
      action: { select: 'select[name=action]', with: 'Delete selected users' },
      go: { click: 'button[name=index]' },
      add: { click: 'a[href="/admin/auth/user/add/"]' },
      'tick all': { check: '#action-toggle' },
      'tick ann': { check: '.action-select[value="2"]', row: 'tr' },
      'tick bob': { check: '.action-select[value="4"]', row: 'tr' },
      'open ann': { click: 'a[href^="/admin/auth/user/2/"]', row: 'tr' },
      'only staff': { click: 'a[href="?is_staff__exact=1"]' },
      'not active': { click: 'a[href="?is_active__exact=0"]' },
    },
  },
  add: {
    path: '/admin/auth/user/add/',
    targets: {
      name: { fill: '#id_username' },
      password: { fill: '#id_password1' },
      confirm: { fill: '#id_password2' },
      save: { click: '[name=_save]' },
    },
  },
  change: {
    path: '/admin/auth/user/2/change/',
    targets: {
      'first name': { fill: '#id_first_name' },
      email: { fill: '#id_email' },
      staff: { check: '#id_is_staff' },
      'group filter': { fill: '#id_groups_input' },
      'login date': { fill: '#id_last_login_0' },
      'joining date': { fill: '#id_date_joined_0' },
      save: { click: '[name=_save]' },
      'save and continue': { click: '[name=_continue]' },
      delete: { click: 'a.deletelink' },
      history: { click: 'a.historylink' },
    },
  },
};
