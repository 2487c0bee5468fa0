import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { eventsIn } from '../../src/core/requests/saved-body.js';
import { Scope } from '../../src/core/values/scope.js';
import { Passwords, specText } from '../../src/record/spec-text.js';
import { fc, textOf } from './support.js';

const awkward = textOf(['$', '${', ...'a {}#:"\'\n-茶[,']);

test('a recorded text runs as what was typed, and a password in it is never written', () => {
  fc.assert(
    fc.property(awkward, awkward, fc.stringMatching(/^Zq7[a-z0-9]{8}$/), (before, after, password) => {
      const passwords = new Passwords();
      passwords.add(password, 'Password');
      const typed = [before, before + password + after];
      const steps = typed.map((text) => ({ written: { fill: 'Note', with: text }, remark: text }));
      const text = specText({ remarks: [], head: {}, steps, accept: [] }, passwords);
      const scope = Scope.forTask({ id: '', today: '', secrets: { PASSWORD: password } }, {});
      expect(parse(text).steps.map((step) => scope.text(step.with))).toEqual(typed);
      expect(text).not.toContain(password);
    }),
  );
});

test('an event stream gives its events, whatever its line ends, and never half of one', () => {
  fc.assert(
    fc.property(fc.array(awkward), fc.constantFrom('\n', '\r\n', '\r'), fc.nat(), (events, end, cut) => {
      const lines = events.flatMap((data) => [
        ': ping',
        ...data.split('\n').map((line) => `data: ${line}`),
        '',
      ]);
      const stream = lines.map((line) => line + end).join('');
      expect(eventsIn(stream)).toEqual(events);
      const first = eventsIn(stream.slice(0, cut % (stream.length + 1)));
      expect(first).toEqual(events.slice(0, first.length));
    }),
  );
});
