export { broadcast } from './broadcast.js';
export { consoleReporter } from './console.js';
export { formatProblems } from './failure-text.js';
export { fileReporters, rebuildReports } from './files.js';
export {
  createRunFolder,
  isFinished,
  listRuns,
  type RunFolder,
  type RunListing,
  reopenRunFolder,
} from './run-folder.js';
