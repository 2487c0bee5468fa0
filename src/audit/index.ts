export { auditSpec } from './audit.js';
export { describeAudit, describeTotals, withOutcome } from './describe.js';
export { RunFinder } from './run-finder.js';
