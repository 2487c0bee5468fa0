// Loaded with --require. Notes the most memory that the process itself ever had, in bytes.
const { writeFileSync } = require('node:fs');

process.on('exit', () => writeFileSync('peak-memory', String(process.resourceUsage().maxRSS * 1024)));
