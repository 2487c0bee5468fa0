import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { EnvironmentError } from '../../src/core/errors.js';
import { replaceFile } from '../../src/report/disk.js';
import { broadcast, fileReporters, rebuildReports } from '../../src/report/index.js';
import { project } from '../support/index.js';
import { eventsOf, failed, passed, record } from './sample.js';

describe("a run's files", () => {
  test('a result is on disk before the next reporter hears of it', () => {
    const dir = project();
    const result = passed();
    const seen = [];
    const watcher = { onEvent: () => void seen.push(readFileSync(join(dir, 'results.jsonl'), 'utf8')) };
    void broadcast([...fileReporters(dir), watcher]).onEvent({ type: 'task.ended', result });
    expect(seen).toEqual([`${JSON.stringify(result)}\n`]);
  });

  test('every event is logged, and run.json has a version and the summary', async () => {
    const { read } = await record(project(), [passed()]);
    const types = read('events.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).type);
    expect(types).toEqual(['run.started', 'task.started', 'task.ended', 'run.ended']);
    expect(JSON.parse(read('run.json'))).toMatchObject({ version: 2, summary: { counts: { passed: 1 } } });
  });
});

describe('rebuilding', () => {
  test('gives the same files', async () => {
    const { dir, read } = await record(project(), [passed({ data: { text: '你好\u2028there' } }), failed()]);
    const files = ['junit.xml', 'index.html', 'data/specs/shop.jsonl', 'data/specs/shop.csv'];
    const before = files.map(read);
    for (const file of files) rmSync(join(dir, file));
    await rebuildReports(dir);
    expect(files.map(read)).toEqual(before);
  });

  test('a killed run keeps its whole results and is not green', async () => {
    const { dir, read } = await record(project(), [passed()], { tasks: 3, ends: false });
    appendFileSync(join(dir, 'results.jsonl'), '{"id":"torn","sta');
    await rebuildReports(dir);
    expect(read('junit.xml')).toContain('<testsuites name="taskrun" tests="2" failures="0" errors="1"');
    expect(read('junit.xml')).toContain('No result for 2 of 3 tasks');
    expect(read('index.html')).toContain('<title>Unfinished: 1 passed');
  });

  test('names a damaged line, a wrong folder and a newer format', async () => {
    const { dir } = await record(project(), [passed()]);
    appendFileSync(join(dir, 'results.jsonl'), 'oops\n');
    await expect(rebuildReports(dir)).rejects.toThrow('results.jsonl:2 is damaged');
    await expect(rebuildReports(project())).rejects.toThrow("is not a run's folder");
    writeFileSync(join(dir, 'run.json'), '{"version":3}');
    await expect(rebuildReports(dir)).rejects.toThrow('format version 3');
  });
});

describe('trouble with the disk', () => {
  test.runIf(existsSync('/dev/full'))('a full disk is named, with the file', async () => {
    const dir = project();
    symlinkSync('/dev/full', join(dir, 'results.jsonl'));
    const ended = broadcast(fileReporters(dir)).onEvent({ type: 'task.ended', result: passed() });
    await expect(ended).rejects.toBeInstanceOf(EnvironmentError);
    await expect(ended).rejects.toThrow(/results\.jsonl: the disk is full/);
  });

  test('a write that fails half way leaves the whole old file and no draft', () => {
    const dir = project();
    const file = join(dir, 'junit.xml');
    writeFileSync(file, 'whole');
    function* parts() {
      yield 'half';
      throw Object.assign(new Error('no space'), { code: 'ENOSPC', syscall: 'write' });
    }
    expect(() => replaceFile(file, parts())).toThrow('the disk is full');
    expect(readFileSync(file, 'utf8')).toBe('whole');
    expect(readdirSync(dir)).toEqual(['junit.xml']);
  });

  test('one report that cannot be written does not cost the others', async () => {
    const { dir } = await record(project(), [passed()], { ends: false });
    mkdirSync(join(dir, 'junit.xml'));
    await expect(rebuildReports(dir)).rejects.toThrow(/Cannot write .*junit\.xml/);
    expect(existsSync(join(dir, 'index.html'))).toBe(true);
  });

  test('a --junit path that cannot be written stops the run at its start', async () => {
    const blocker = join(project(), 'file');
    writeFileSync(blocker, '');
    const started = record(project(), [], { junit: join(blocker, 'junit.xml'), ends: false });
    await expect(started).rejects.toThrow('part of its path is a file');
  });
});

describe('broadcast', () => {
  test('a crash silences no other reporter, spares the running step, and fails the run', async () => {
    const heard = [];
    const crashing = {
      async onEvent({ type }) {
        if (type === 'step.entered') throw new Error('crashed');
      },
    };
    const reporter = broadcast([crashing, { onEvent: ({ type }) => void heard.push(type) }]);
    await reporter.onEvent({ type: 'step.entered' });
    await expect(reporter.onEvent(eventsOf([]).at(-1))).rejects.toThrow('crashed');
    expect(heard).toEqual(['step.entered', 'run.ended']);
  });
});
