// Installs and starts the two chat apps, each in a folder that holds its replies.
import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fromPyPi } from '../../test/apps/harness/install.js';
import { launch } from '../../test/apps/harness/servers.js';

export const APPS = {
  gradio: { version: '6.34.0', command: (port) => ['gradio_app.py', `${port}`] },
  chainlit: {
    version: '2.12.0',
    command: (port) => [
      '-m',
      'chainlit',
      'run',
      'chainlit_app.py',
      '-h',
      '--host=127.0.0.1',
      `--port=${port}`,
    ],
  },
};

export async function startChat(name, replies, cwd) {
  const { version, command } = APPS[name];
  const { python, install } = fromPyPi(name, { [name]: version });
  const missing = await install();
  if (missing) throw new Error(missing);

  for (const file of [`${name}_app.py`, 'script.py', `${name}.yaml`])
    cpSync(fileURLToPath(new URL(file, import.meta.url)), join(cwd, file));
  writeFileSync(join(cwd, 'replies.json'), JSON.stringify(replies));
  // This also stops Gradio's check for updates. Chainlit has neither.
  Object.assign(process.env, { GRADIO_ANALYTICS_ENABLED: 'False', HF_HUB_DISABLE_TELEMETRY: '1' });
  return launch((port) => [python, ...command(port)], { cwd, ready: '/' });
}
