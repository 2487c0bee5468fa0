const DURATION = String.raw`\d[\d.]*(?:ms|s|m|h)(?: \d+[sm])?`;

// A measured time is known by its place, so that a limit which a message quotes stays pinned.
const MEASURED_TIMES = [
  String.raw`(?<=^[✓✗!] .+\.yaml, )${DURATION}$`, // a task
  String.raw`(?<=^\d+ (?:passed|failed|errors?)\b.* in )${DURATION}$`, // the run
  String.raw`(?<=[✓✗!-] .+ \()${DURATION}(?=\)$)`, // a step, in JUnit
  String.raw`(?<= time=")\d+\.\d{3}(?=")`,
];

/** Replaces what differs from one run to the next, and nothing else. */
export function withPlaceholders(text, { url, cwd, runId }) {
  return (runId ? text.replaceAll(runId, '{run}') : text)
    .replace(/^… .+: waiting for .+\n/gm, '') // only a busy machine makes a step wait this long
    .replaceAll(cwd, '{project}')
    .replaceAll(new URL(url).host, '127.0.0.1:{port}')
    .replace(new RegExp(MEASURED_TIMES.join('|'), 'gm'), '{time}')
    .replace(/(?<= timestamp=")\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z(?=")/g, '{timestamp}');
}
