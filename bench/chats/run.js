// A batch of questions on real chat apps with scripted replies. Every whole answer must be saved exactly, and
// no other. The apps come from PyPI, and need Python 3.10 or later.
// Usage: node bench/chats/run.js [gradio] [chainlit] [--count 100] [--workers 3]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { APPS, startChat } from './apps.js';
import { startDroppingProxy } from './dropping-proxy.js';
import { DROP_WORD, scriptedReplies } from './replies.js';

const TASKRUN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { count: { type: 'string', default: '100' }, workers: { type: 'string', default: '3' } },
});

async function ask(name, replies, cwd) {
  const site = await startChat(name, replies, cwd);
  const proxy = await startDroppingProxy(site.url, DROP_WORD);
  // The proxy also drops connections that no script asked for (see idle-close.js), so it is used only where needed.
  const rows = replies.map(({ question, kind }) => `${question},${(kind === 'dropped' ? proxy : site).url}`);
  writeFileSync(join(cwd, 'questions.csv'), ['question,site', ...rows].join('\n'));
  const args = [TASKRUN, `${name}.yaml`, '--workers', values.workers, '--screenshots', 'off'];
  const env = { ...process.env, TASKRUN_MODEL: '' };
  await once(spawn(process.execPath, args, { cwd, env, stdio: ['ignore', 'ignore', 'inherit'] }), 'exit');
  proxy.stop();
  await site.stop();
}

function byQuestion(file) {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n').filter(Boolean) : [];
  return new Map(lines.map((line) => JSON.parse(line)).map((each) => [each.row.question, each]));
}

/** Only a reply that neither the wire nor the page shows to be broken is left to `accept`. */
function judge({ parts, isWhole, looksWhole }, result, saved) {
  if (saved) {
    const isExact = isWhole && saved.data.answer === parts.join('\n\n');
    return { outcome: isExact ? 'saved exactly' : 'saved, and not the whole answer', isRight: isExact };
  }
  const code = result?.error?.code ?? 'no result';
  return { outcome: code, isRight: !isWhole && code === (looksWhole ? 'CHECK_FAILED' : 'STREAM_BROKEN') };
}

for (const name of positionals.length > 0 ? positionals : Object.keys(APPS)) {
  if (!(name in APPS))
    throw new Error(`There is no app "${name}". Choose from ${Object.keys(APPS).join(', ')}.`);
  const replies = scriptedReplies(Number(values.count));
  const cwd = mkdtempSync(join(tmpdir(), `taskrun-${name}-`));
  await ask(name, replies, cwd);

  const [results, data] = ['results.jsonl', `data/${name}.jsonl`].map((file) =>
    byQuestion(join(cwd, 'reports/latest', file)),
  );
  const counts = {};
  let wrong = 0;
  for (const reply of replies) {
    const [result, saved] = [results.get(reply.question), data.get(reply.question)];
    const { outcome, isRight } = judge(reply, result, saved);
    counts[reply.kind] ??= {};
    counts[reply.kind][outcome] = (counts[reply.kind][outcome] ?? 0) + 1;
    if (isRight) continue;
    wrong++;
    console.log(`${reply.question} (${reply.kind})`, saved?.data ?? result?.error?.message);
  }
  console.log(name, APPS[name].version, wrong === 0 ? 'holds' : `DOES NOT HOLD: see ${cwd}`, counts);
  if (wrong === 0) rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  else process.exitCode = 1;
}
