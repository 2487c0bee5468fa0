export { broadcast } from './broadcast.js';
export { formatProblems } from './code-frame.js';
export { consoleReporter } from './console.js';
export { fileReporters, rebuildReports } from './files.js';
export { createRunFolder, listRuns, type RunListing, reopenRunFolder } from './run-folder.js';
