export type { ProjectOptions, SettingsOptions } from './options.js';
export { findOut, loadProject, loadSettings, type Project } from './project.js';
export { configSchema, taskSchema } from './schema/json-schema.js';
