// The Node-RED editor, with one small flow.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fromNpm } from '../harness/install.js';
import { launch } from '../harness/servers.js';

// Version 5 needs Node 22.
const packages = fromNpm('node-red', { 'node-red': '4.1.18' });

export const { install } = packages;

const SETTINGS = {
  uiHost: '127.0.0.1',
  flowFile: 'flows.json',
  credentialSecret: false,
  telemetry: { enabled: false, updateNotification: false },
  // The palette manager would fetch the public catalogue, to look for newer nodes.
  externalModules: { autoInstall: false, palette: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] } },
};

const READINGS = 'readings.txt';

const FLOW = [
  { id: 'main', type: 'tab', label: 'Greenhouse' },
  {
    id: 'sensor',
    type: 'inject',
    z: 'main',
    name: 'Sensor',
    props: [{ p: 'payload' }, { p: 'topic', vt: 'str' }],
    repeat: '',
    topic: '',
    payload: '21',
    payloadType: 'num',
    x: 140,
    y: 80,
    wires: [['log', 'record']],
  },
  {
    id: 'log',
    type: 'debug',
    z: 'main',
    name: 'Log',
    active: true,
    tosidebar: true,
    x: 350,
    y: 80,
    wires: [],
  },
  {
    id: 'record',
    type: 'file',
    z: 'main',
    name: 'Record',
    filename: READINGS,
    filenameType: 'str',
    appendNewline: true,
    overwriteFile: 'false',
    x: 350,
    y: 140,
    wires: [[]],
  },
];

export async function start(cwd) {
  const [settings, flows] = [join(cwd, 'settings.js'), join(cwd, SETTINGS.flowFile)];
  writeFileSync(settings, `module.exports = ${JSON.stringify(SETTINGS)};`);
  writeFileSync(flows, JSON.stringify(FLOW));
  writeFileSync(join(cwd, READINGS), '');
  const red = join(packages.folder, 'node_modules/node-red/red.js');
  const command = (port) => [process.execPath, red, '--userDir', cwd, '--settings', settings, '--port', port];
  const server = await launch(command, { cwd, ready: '/flows' });
  const deploy = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(FLOW),
  };
  return {
    ...server,
    reset: () => fetch(`${server.url}/flows`, deploy),
    stored: () => ({
      nodes: JSON.parse(readFileSync(flows, 'utf8')),
      readings: readFileSync(join(cwd, READINGS), 'utf8').split('\n').filter(Boolean),
    }),
  };
}
