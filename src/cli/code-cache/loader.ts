import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { CacheEntry } from './entry.js';

/** Stands in for `import`, which throws in cached code. It has the same length, so it can be written over it. */
const IMPORT = '__load';
const PACKAGE_IMPORT = /^[^\w.$]import\("(?:node:)?[\w@][\w./-]*"\)/;
const LONGEST_IMPORT = 256;

interface Loaded {
  script: Script;
  entry: CacheEntry;
  covers: string[];
}

/** Loads CommonJS files with V8's code cache. Node 20 has no such loader of its own. */
export class CachingLoader {
  private readonly loaded: Loaded[] = [];

  /** Runs a file, and returns its exports. */
  load(file: string, module = { exports: {} }): unknown {
    const source = readFileSync(file);
    const entry = new CacheEntry(file, source);
    const cached = entry.read();
    const script = new Script(wrapped(source), { filename: file, cachedData: cached?.code });
    this.loaded.push({ script, entry, covers: cached && !script.cachedDataRejected ? cached.covers : [] });
    const { exports } = module;
    const importPackage = (name: string) => import(name);
    script
      .runInThisContext()
      .call(exports, exports, createRequire(file), module, file, dirname(file), importPackage);
    return module.exports;
  }

  /** Makes `require` load the matching files through this loader. */
  takeOver(files: RegExp): void {
    const { extensions } = createRequire(import.meta.url);
    const usual = extensions['.js'];
    extensions['.js'] = (module, file) => (files.test(file) ? this.load(file, module) : usual(module, file));
  }

  /** V8 compiles a function at its first call, so each new kind of `work` has something to add to the cache. */
  save(work: string): void {
    for (const { script, entry, covers } of this.loaded) {
      if (covers.includes(work)) continue;
      entry.write(() => ({ code: script.createCachedData(), covers: [...covers, work] }));
    }
  }
}

/** The source as a function. It is put together as bytes, so that the heap holds its megabytes only once. */
function wrapped(source: Buffer): string {
  const start = `(function (exports, require, module, __filename, __dirname, ${IMPORT}) {`;
  const whole = Buffer.concat([Buffer.from(start), source, Buffer.from('\n})')]);
  routeImports(whole);
  return whole.toString();
}

/** Only imports of packages are changed. Other ones may be in the text of a script that is meant for a page. */
function routeImports(source: Buffer): void {
  for (let at = source.indexOf('import("'); at > 0; at = source.indexOf('import("', at + 1)) {
    if (PACKAGE_IMPORT.test(source.toString('latin1', at - 1, at + LONGEST_IMPORT))) source.write(IMPORT, at);
  }
}
