// The file that a spec is saved to. Nothing that a person wrote is overwritten.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { UsageError } from '../core/errors.js';
import { safeFileName } from '../core/files/file-name.js';
import { replaceFile, withWriteErrors } from '../report/disk.js';
import { YAML_ENDING } from '../spec/files.js';

/** The first of `name`, `name-2`, … that `isFree` accepts. */
function freePath(path: string, isFree: (path: string) => boolean): string {
  const stem = path.slice(0, path.length - extname(path).length);
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? path : `${stem}-${number}${extname(path)}`;
    if (isFree(candidate)) return candidate;
  }
}

export class SpecFile {
  private saved?: string;

  constructor(
    public path: string,
    private readonly say: (message: string) => void,
    mayOverwrite = false,
  ) {
    if (!YAML_ENDING.test(path))
      throw new UsageError(`--save needs a file name that ends in .yaml, not ${path}.`);
    if (!existsSync(path)) return;
    if (!mayOverwrite)
      throw new UsageError(`${path} exists already. Choose another name for --save, or add --force.`);
    this.saved = withWriteErrors(path, () => readFileSync(path, 'utf8'));
  }

  save(text: string): void {
    if (text === this.saved) return;
    if (existsSync(this.path) && readFileSync(this.path, 'utf8') !== this.saved) {
      const other = freePath(this.path, (path) => !existsSync(path));
      this.say(`${this.path} was edited meanwhile, and is left as it is. The recording goes on in ${other}.`);
      this.path = other;
    }
    withWriteErrors(this.path, () => mkdirSync(dirname(this.path), { recursive: true }));
    replaceFile(this.path, [text]);
    this.saved = text;
  }

  /** Keeps an uploaded file near the spec, unless it is there already. Gives its path from the spec. */
  keep(name: string, content: Buffer): string {
    const [folder, safe] = [dirname(this.path), safeFileName(name)];
    const holdsIt = (path: string) => existsSync(path) && readFileSync(path).equals(content);
    if (name === safe && holdsIt(join(folder, name))) return name;
    // The file keeps its name, which the site may show.
    const place = freePath(
      join(folder, 'files'),
      (each) => !existsSync(join(each, safe)) || holdsIt(join(each, safe)),
    );
    withWriteErrors(place, () => {
      mkdirSync(place, { recursive: true });
      writeFileSync(join(place, safe), content);
    });
    return `${basename(place)}/${safe}`;
  }
}
