import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readClock } from '../../src/core/values/clock.js';

test('a clock in the zone shows the time that was written', () => {
  const zones = fc.constantFrom(
    'UTC',
    'Europe/Berlin',
    'America/St_Johns',
    'Pacific/Kiritimati',
    'Australia/Lord_Howe',
  );
  const shown = (instant, timeZone) => new Date(instant).toLocaleString('sv-SE', { timeZone });
  const property = fc.property(fc.integer({ min: 1e9, max: 2e9 }), zones, (seconds, zone) => {
    const written = shown(seconds * 1000, zone);
    expect(shown(readClock(written, zone), zone)).toBe(written);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['2027-03-28T02:30', '2027-03-28T01:30Z'],
  ['2027-10-31T02:30', '2027-10-31T00:30Z'],
  ['2027-01-31', '2027-01-30T23:00Z'],
  ['2027-01-31T09:00-05:00', '2027-01-31T14:00Z'],
])('%s in Berlin is %s', (written, instant) => {
  expect(readClock(written, 'Europe/Berlin')).toBe(Date.parse(instant));
});
