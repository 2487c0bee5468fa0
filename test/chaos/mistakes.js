// What people do between a crash and the resume. One that damages a file gives its path.
import { readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** The files of a run, but for its pictures and the empty ones. */
export function filesOf(dir) {
  return readdirSync(dir, { recursive: true })
    .filter((name) => !/^(shots|state)\b/.test(name) && statSync(join(dir, name)).isFile())
    .sort();
}

export const EDITORS = {
  'a byte-order mark': (text) => `\ufeff${text}`,
  'Windows line ends': (text) => text.replaceAll('\n', '\r\n'),
  'no last line end': (text) => text.trimEnd(),
  'blank lines': (text) => `\n${text.replaceAll('\n', '\n\n')}`,
  'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'a line for each field': (text) => text.replaceAll(',"', ',\n"'),
};

function damage(spoil) {
  return ({ folder, random }) => {
    const file = join(folder, random.pick(filesOf(folder)));
    const whole = readFileSync(file);
    spoil(file, whole, random);
    return { file, whole };
  };
}

export const MISTAKES = {
  async forget({ taskrun }) {
    const run = taskrun(['order.yaml']);
    await run.until(() => run.output.includes('Running'));
    run.child.kill('SIGINT');
    await run.ended;
  },
  sort({ sheet, random }) {
    const places = new Map(sheet.rows.map((row) => [row, random.between(0, 1e9)]));
    sheet.save(sheet.rows.sort((a, b) => places.get(a) - places.get(b)));
  },
  note({ sheet, random }) {
    for (const row of sheet.rows) if (random.between(0, 2) === 0) row.note = random.pick(['done', 'ask', '']);
    sheet.save();
  },
  column({ sheet, random }) {
    const name = `remark${random.between(1, 3)}`;
    for (const row of sheet.rows) row[name] = random.pick(['yes', 'no']);
    sheet.save();
  },
  async clean({ taskrun, random }) {
    await taskrun(['look.yaml']).ended;
    await taskrun(['clean', '--keep', String(random.between(0, 1))]).ended;
  },
  empty: damage((file) => truncateSync(file)),
  cut: damage((file, whole, random) => truncateSync(file, random.between(0, whole.length))),
  editor: damage((file, whole, random) =>
    writeFileSync(file, random.pick(Object.values(EDITORS))(whole.toString())),
  ),
};
