// One wiki in five skins. Needs PHP with SQLite, and MediaWiki 1.39 in MEDIAWIKI or where Debian puts it.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';

const HOME = process.env.MEDIAWIKI ?? '/usr/share/mediawiki';
const ARTICLE =
  'A [[lighthouse]] is a tower.\n== History ==\nOld.\n== Lenses ==\nGlass.\n== Keepers ==\nFew.';
const link = (id) => `#${id} a, a#${id}`;

export const redesigns = [
  ['monobook', 'vector'],
  ['vector', 'vector-2022'],
  ['vector', 'timeless'],
  ['timeless', 'minerva'],
];

export function start(version, { folder, port }) {
  const dir = join(folder, 'wiki');
  rmSync(dir, { recursive: true, force: true });
  mkdirSync(dir);
  const settings = join(dir, 'LocalSettings.php');
  const script = (name, args, input) =>
    execFileSync('php', [join(HOME, 'maintenance', name), ...args], { input });
  const options = `--dbtype sqlite --server http://127.0.0.1:${port} --pass bench-password-1 --skins Vector,MonoBook,Timeless,MinervaNeue`;
  script('install.php', [
    ...options.split(' '),
    '--scriptpath',
    '',
    '--dbpath',
    dir,
    '--confpath',
    dir,
    'Wiki',
    'Admin',
  ]);
  appendFileSync(settings, `\n$wgDefaultSkin = '${version}';\n`);
  for (const [summary, text] of [
    ['Start', 'A tower.'],
    ['Add sections', ARTICLE],
  ]) {
    script('edit.php', ['--conf', settings, '-u', 'Admin', '-s', summary, 'Beacon'], text);
  }
  return { command: ['php', '-S', `127.0.0.1:${port}`, '-t', HOME], env: { MW_CONFIG_FILE: settings } };
}

export const pages = {
  article: {
    path: '/index.php?title=Beacon',
    targets: {
      history: { click: 'a[href$="Beacon&action=history"]' },
      edit: { click: 'a[href$="Beacon&action=edit"], a#ca-edit' },
      talk: { click: 'a[href*="Talk:Beacon"]' },
      'log in': { click: 'a[href*="Special:UserLogin"]' },
      'create account': { click: 'a[href*="Special:CreateAccount"]' },
      'own talk': { click: link('pt-anontalk') },
      'recent changes': { click: link('n-recentchanges') },
      random: { click: 'a[href$="Special:Random"]' },
      'links here': { click: 'a[href*="Special:WhatLinksHere"]' },
      information: { click: link('t-info') },
      privacy: { click: 'a[href$="Privacy_policy"]' },
      'edit Lenses': { click: 'a[href$="action=edit&section=2"]' },
      'edit Keepers': { click: 'a[href$="action=edit&section=3"]' },
      search: { fill: '#searchInput' },
    },
  },
  login: {
    path: '/index.php?title=Special:UserLogin',
    targets: {
      name: { fill: '#wpName1' },
      password: { fill: '#wpPassword1' },
      remember: { check: '#wpRemember' },
      submit: { click: '#wpLoginAttempt' },
    },
  },
  register: {
    path: '/index.php?title=Special:CreateAccount',
    targets: {
      password: { fill: '#wpPassword2' },
      confirm: { fill: '#wpRetype' },
      submit: { click: '#wpCreateaccount' },
    },
  },
  editor: {
    path: '/index.php?title=Beacon&action=edit',
    targets: {
      text: { fill: '#wpTextbox1' },
      summary: { fill: '#wpSummary' },
      save: { click: '#wpSave' },
      preview: { click: '#wpPreview' },
      changes: { click: '#wpDiff' },
    },
  },
  search: {
    path: '/index.php?title=Special:Search&search=tower&fulltext=1',
    targets: {
      query: { fill: '#searchText input' },
      submit: { click: '#mw-search-top-table button[type=submit]' },
      result: { click: '.mw-search-result-heading a' },
    },
  },
};
