/** On a large machine, V8 lets its heap grow to four times what is in use before it collects. */
const GROWTH_PERCENT = 30;

/** Keeps a long run's memory near what it uses. Afterwards, V8 refuses code that was cached with the earlier flags. */
export async function limitHeapGrowth(): Promise<void> {
  const [v8, vm] = await Promise.all([import('node:v8'), import('node:vm')]);
  v8.setFlagsFromString(`--heap-growing-percent=${GROWTH_PERCENT}`);
  // The limit is worked out at the end of a collection, so the old one holds until the next.
  v8.setFlagsFromString('--expose-gc');
  vm.runInNewContext('gc()');
}
