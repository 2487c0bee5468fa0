// The admin site of an untouched Django project. Needs Python 3.10 or later.
import { execFileSync } from 'node:child_process';
import { fromPyPi } from '../harness/install.js';
import { launch } from '../harness/servers.js';

export const { python: PYTHON, install } = fromPyPi('django', { django: '5.2.20' });

const SECRETS = { ADMIN_PASSWORD: 'correct-horse-4417', NEW_PASSWORD: 'plum-blossom-7391' };

// Straight from SQLite, which is much quicker than starting Django for each look.
const READ_TABLES = `import json, sqlite3
db = sqlite3.connect('db.sqlite3')
db.row_factory = sqlite3.Row
rows = lambda table: [dict(row) for row in db.execute('select * from ' + table)]
tables = {'users': 'auth_user', 'groups': 'auth_group', 'grants': 'auth_group_permissions', 'permissions': 'auth_permission', 'log': 'django_admin_log'}
print(json.dumps({name: rows(table) for name, table in tables.items()}))`;

const RUN_SQL = `import sqlite3, sys
sqlite3.connect('db.sqlite3').executescript(sys.argv[1])`;

const EMPTY_LISTS =
  'delete from django_admin_log; delete from auth_group_permissions; delete from auth_group; delete from auth_user where not is_superuser';

/** Makes an untouched Django project in `dir` with one superuser, and gives its `manage.py` as a function. */
export function createSite(dir, password) {
  const env = { ...process.env, DJANGO_SUPERUSER_PASSWORD: password };
  const python = (...args) => execFileSync(PYTHON, args, { cwd: dir, env, encoding: 'utf8' });
  const manage = (...args) => python('manage.py', ...args);
  python('-m', 'django', 'startproject', 'office', '.');
  manage('migrate');
  manage('createsuperuser', '--noinput', '--username', 'admin', '--email', 'admin@example.com');
  return manage;
}

export async function start(cwd) {
  createSite(cwd, SECRETS.ADMIN_PASSWORD);
  const command = (port) => [PYTHON, 'manage.py', 'runserver', '--noreload', `127.0.0.1:${port}`];
  return {
    ...(await launch(command, { cwd, ready: '/admin/login/' })),
    secrets: SECRETS,
    reset: () => execFileSync(PYTHON, ['-c', RUN_SQL, EMPTY_LISTS], { cwd }),
    runSql: (script) => execFileSync(PYTHON, ['-c', RUN_SQL, script], { cwd }),
    stored: () => JSON.parse(execFileSync(PYTHON, ['-c', READ_TABLES], { cwd, encoding: 'utf8' })),
  };
}
