import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const VERSION = '5.2.20';
const VENV = fileURLToPath(new URL(`../../.cache/django-${VERSION}`, import.meta.url));

export const PYTHON = join(VENV, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');

/** Installs Django once. Gives the reason when this machine cannot. */
export function installDjango() {
  const marker = join(VENV, 'installed');
  if (existsSync(marker) && existsSync(PYTHON)) return undefined;
  for (const [program, ...args] of [
    [process.platform === 'win32' ? 'python' : 'python3', '-m', 'venv', '--clear', VENV],
    [PYTHON, '-m', 'pip', 'install', '--quiet', `django==${VERSION}`],
  ]) {
    const { status, error, stdout, stderr } = spawnSync(program, args, {
      encoding: 'utf8',
      timeout: 150_000,
    });
    if (status !== 0)
      return `Django ${VERSION} could not be installed: ${error?.message ?? (stderr || stdout)}`;
  }
  writeFileSync(marker, '');
  return undefined;
}

/** Makes an untouched Django project in `dir` with one superuser, and gives its `manage.py` as a function. */
export function createSite(dir: string, password: string) {
  const env = { ...process.env, DJANGO_SUPERUSER_PASSWORD: password };
  const python = (...args: string[]) => execFileSync(PYTHON, args, { cwd: dir, env, encoding: 'utf8' });
  const manage = (...args: string[]) => python('manage.py', ...args);
  python('-m', 'django', 'startproject', 'office', '.');
  manage('migrate');
  manage('createsuperuser', '--noinput', '--username', 'admin', '--email', 'admin@example.com');
  return manage;
}
