export { broadcast } from './broadcast.js';
export { formatProblems } from './code-frame.js';
export { type ConsoleOptions, consoleReporter } from './console.js';
export { fileReporters, rebuildReports } from './files.js';
export { createRunFolder, listRuns, type RunFolder, type RunListing, reopenRunFolder } from './run-folder.js';
