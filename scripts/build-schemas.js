// Writes schemas/.
import { mkdirSync, writeFileSync } from 'node:fs';
import { configSchema, taskSchema } from '../dist/spec/schema/json-schema.js';

mkdirSync('schemas', { recursive: true });
for (const [name, schema] of Object.entries({ task: taskSchema(), config: configSchema() })) {
  writeFileSync(`schemas/${name}.schema.json`, `${JSON.stringify(schema, null, 2)}\n`);
}
