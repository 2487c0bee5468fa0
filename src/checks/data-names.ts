import type { Shape } from '../core/shape.js';

const PLAIN_NAME = /^[\p{L}\d_-]+$/u;

/** Text that names extracted fields. The loader holds each name to what it does `${data.NAME}`. */
export function namingData(shape: Shape<string>, namesIn: (written: string) => string[]): Shape<string> {
  return {
    ...shape,
    read(node, reader) {
      const written = shape.read(node, reader);
      const names = reader.isSound(node) && !written.includes('${') ? namesIn(written) : [];
      for (const name of new Set(names)) {
        if (PLAIN_NAME.test(name)) reader.template({ ...node, text: `\${data.${name}}` });
      }
      return written;
    },
  };
}
