import fc from 'fast-check';

// The seed is fixed, so a failure repeats. To search further: PROPERTY_SEED=7 PROPERTY_RUNS=20000 npm test -- test/properties
fc.configureGlobal({
  seed: Number(process.env.PROPERTY_SEED ?? 1),
  includeErrorInReport: true,
  numRuns: Number(process.env.PROPERTY_RUNS ?? 200),
});

export { fc };

/** Text made of these pieces. Uniform characters would hardly ever spell the syntax that is under test. */
export const textOf = (pieces: Iterable<string>, minLength = 0, maxLength = 8) =>
  fc.string({ unit: fc.constantFrom(...pieces), minLength, maxLength });
