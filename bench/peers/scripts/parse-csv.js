// Usage: node parse-csv.js FILE
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';

const rows = parse(readFileSync(process.argv[2]), { columns: true });
console.log(JSON.stringify({ count: rows.length, last: rows.at(-1) }));
