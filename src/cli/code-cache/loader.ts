import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { CacheEntry } from './entry.js';
import { scriptText } from './script-text.js';

interface Loaded {
  script: Script;
  text: string;
  entry: CacheEntry;
  covers: string[];
}

/** Loads CommonJS files with V8's code cache. Node 20 has no such loader of its own. */
export class CachingLoader {
  private readonly loaded: Loaded[] = [];

  /** Runs a file, and returns its exports. */
  load(file: string, module = { exports: {} }): unknown {
    const entry = new CacheEntry(file);
    const cached = entry.read();
    const text = cached?.text ?? scriptText(readFileSync(file, 'utf8'));
    const script = new Script(text, { filename: file, cachedData: cached?.code });
    this.loaded.push({
      script,
      text,
      entry,
      covers: cached && !script.cachedDataRejected ? cached.covers : [],
    });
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
    for (const { script, text, entry, covers } of this.loaded) {
      if (covers.includes(work)) continue;
      entry.write(() => ({ text, code: script.createCachedData(), covers: [...covers, work] }));
    }
  }
}
