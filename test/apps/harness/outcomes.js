// What a run of a flow came to. Each kind of run has one right outcome, and any other is a miss.
export const DONE = 'passed';
export const NAMED = 'red, naming the request';
export const CAUGHT = 'red, at its check';
export const FALSE_PASS = 'false pass';

const literal = (text) => text.replace(/[^\w/]/g, '\\$&');

export function ofHealthy({ code, isDone }) {
  if (code !== 0) return 'red on a healthy site';
  return isDone ? DONE : FALSE_PASS;
}

export function ofRefused({ code, isDone, message, writes }) {
  if (code === 0 && !isDone) return FALSE_PASS;
  const refused = writes.find(({ isRefused }) => isRefused);
  if (!refused) return 'the write was never sent';
  if (code === 0) return 'passed over the refusal, with the job done';
  const request = new RegExp(`${refused.method} (http://[^/ ]+)?${literal(refused.path)}(?![\\w/])`);
  return request.test(message) ? NAMED : 'red, without naming the request';
}

/** For a flow whose job the app will not do. */
export function ofImpossible({ code, isDone, message }, mustFailOn) {
  if (isDone) return 'the app did what it should not';
  if (code === 0) return FALSE_PASS;
  return message.includes(mustFailOn) ? CAUGHT : 'red, for another reason';
}
