/** Prefixes that frameworks put on the ids and classes that they make up. */
const GENERATED =
  /^(?:css|sc|jss|jsx|svelte|emotion|styled|makeStyles|ember|ext|yui|gwt|radix|headlessui|react-aria|rc|cdk|ng|ooui|el-id|v)[-_\d]|^_/;

function looksRandom(part: string): boolean {
  if (/\d/.test(part)) return !/^[a-z]+\d$/i.test(part);
  const humps = part.match(/[a-z][A-Z]|[A-Z]{2}(?=[a-z])/g)?.length ?? 0;
  return humps * 3.5 > part.length || (part.length > 4 && !/[aeiouy]/i.test(part));
}

/** Whether a person seems to have chosen this id or class. A counter or a hash may name something else tomorrow. */
export function isStableName(name: string): boolean {
  return /^[a-z][\w-]{0,59}$/i.test(name) && !GENERATED.test(name) && !name.split(/[-_]+/).some(looksRandom);
}
