// Serves a small open model on loopback until Ctrl-C. The first start installs what is missing.
// Usage: node scripts/local-model/start.js [THREADS]. On a busy machine, one thread is the fastest.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

const REPOSITORY = 'HuggingFaceTB/SmolLM3-3B';
const NAME = 'smollm3-3b';
const HOST = '127.0.0.1:8089';
const PYTHON_PACKAGES = ['gguf==0.19.0', 'huggingface_hub', 'safetensors', 'ml_dtypes'];

const windows = process.platform === 'win32';
const cache = join(homedir(), '.cache', 'taskrun-local-model');
const env = { ...process.env, OLLAMA_HOST: HOST, OLLAMA_MODELS: join(cache, 'models'), OLLAMA_NO_CLOUD: '1' };
// One slot each for the planner's and the judge's prompt, so that neither is read anew at every call.
env.OLLAMA_NUM_PARALLEL ??= '2';
env.OLLAMA_KEEP_ALIVE ??= '1h';
mkdirSync(cache, { recursive: true });

function stop(message) {
  console.error(message);
  process.exit(1);
}

function run(command, ...args) {
  const { status, error } = spawnSync(command, args, { stdio: 'inherit', env });
  if (status !== 0) stop(`${command} failed${error ? `: ${error.message}` : '.'}`);
}

function installed(command) {
  return spawnSync(command, ['--version'], { env }).status === 0;
}

// conda-forge's llama.cpp is built without AVX. Its Ollama has the same engine with it.
function findOllama() {
  const prefix = join(cache, 'ollama');
  const own = join(prefix, windows ? 'Library/bin' : 'bin', 'ollama');
  const found = ['ollama', own].find(installed);
  if (found) return found;
  const conda = ['micromamba', 'mamba', 'conda'].find(installed);
  if (!conda) stop('Install Ollama, or micromamba so that this script can get it.');
  run(
    conda,
    'create',
    '--yes',
    '--prefix',
    prefix,
    '--override-channels',
    '-c',
    'conda-forge',
    'ollama=*=cpu*',
  );
  return own;
}

function weights() {
  const file = join(cache, `${NAME}-q4_0.gguf`);
  if (existsSync(file)) return file;
  const python = ['python3', 'python'].find(installed) ?? stop('Install Python 3, which converts the model.');
  console.log(`Downloading ${REPOSITORY} (6.2 GB) and converting it, once.`);
  const venv = join(cache, 'venv');
  const venvPython = join(venv, windows ? 'Scripts' : 'bin', 'python');
  run(python, '-m', 'venv', venv);
  run(venvPython, '-m', 'pip', 'install', '--quiet', ...PYTHON_PACKAGES);
  run(venvPython, fileURLToPath(new URL('to-gguf.py', import.meta.url)), REPOSITORY, file);
  return file;
}

function writeModelfile(threads) {
  const file = join(cache, 'Modelfile');
  // The model's own chat template, with thinking switched off.
  const template = [
    '<|im_start|>system\n## Metadata\n\nReasoning Mode: /no_think\n\n## Custom Instructions\n\n{{ .System }}\n\n',
    '<|im_start|>user\n{{ .Prompt }}<|im_end|>\n',
    '<|im_start|>assistant\n<think>\n\n</think>\n',
  ];
  const lines = [`FROM "${weights()}"`, `TEMPLATE """${template.join('')}"""`];
  if (threads) lines.push(`PARAMETER num_thread ${threads}`);
  writeFileSync(file, `${lines.join('\n')}\n`);
  return file;
}

function answers() {
  return fetch(`http://${HOST}/`, { signal: AbortSignal.timeout(1000) }).then(Boolean, () => false);
}

if (await answers()) stop(`Something already listens on ${HOST}.`);
const ollama = findOllama();
const modelfile = writeModelfile(process.argv[2]);

const server = spawn(ollama, ['serve'], { stdio: 'inherit', env });
server.on('exit', (code) => process.exit(code ?? 0));
process.on('exit', () => server.kill());
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => server.kill(signal));

while (!(await answers())) await sleep(200);
run(ollama, 'create', NAME, '--file', modelfile);
console.log(`Ready. Use it with:\n  OPENAI_BASE_URL=http://${HOST}/v1\n  TASKRUN_MODEL=${NAME}`);
