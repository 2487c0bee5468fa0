import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { builtFile, PACKAGE_DIR } from '../../core/package.js';
import { type CommandDefinition, EXIT } from '../command.js';

const SPEC = 'specs/first-task.yaml';
const OWN_COPY = 'node_modules/taskrun';
const IGNORED = ['node_modules/', 'reports/', '.taskrun/', '.env'];

export const initCommand: CommandDefinition = {
  name: 'init',
  description: 'write a starter spec and a CI file, leaving what exists alone',
  async action() {
    create(SPEC, `# yaml-language-server: $schema=${schemaLocation()}\n${starter('first-task.yaml')}`);
    create('specs/first-task.html', starter('first-task.html'));
    create('.github/workflows/taskrun.yml', starter('workflow.yml'));
    ignore(IGNORED);
    const command = existsSync(OWN_COPY) ? join('node_modules', '.bin', 'taskrun') : 'taskrun';
    console.log(`\nNext: ${command} ${SPEC}`);
    return EXIT.ok;
  },
};

function starter(name: string): string {
  return readFileSync(builtFile(`cli/starter/${name}`), 'utf8');
}

function create(path: string, text: string): void {
  if (existsSync(path)) {
    console.log(`kept     ${path}`);
    return;
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { flag: 'wx' });
  console.log(`created  ${path}`);
}

function ignore(patterns: string[]): void {
  const text = existsSync('.gitignore') ? readFileSync('.gitignore', 'utf8') : '';
  const bare = (pattern: string) => pattern.trim().replace(/^\/|\/\*?$/g, '');
  const present = text.split('\n').map(bare);
  const missing = patterns.filter((pattern) => !present.includes(bare(pattern)));
  if (missing.length === 0) return;
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const lines = text === '' || text.endsWith('\n') ? missing : ['', ...missing];
  appendFileSync('.gitignore', lines.join(lineEnd) + lineEnd);
  console.log(`ignored  ${missing.join(' ')}`);
}

/** Prefers the project's own copy, because its relative path works on every machine. */
function schemaLocation(): string {
  const schemaIn = (dir: string) => resolve(dir, 'schemas/task.schema.json');
  const own = schemaIn(OWN_COPY);
  return existsSync(own)
    ? relative(dirname(SPEC), own).replaceAll(sep, '/')
    : pathToFileURL(schemaIn(PACKAGE_DIR)).href;
}
