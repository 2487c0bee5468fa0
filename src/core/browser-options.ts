import type { BrowserName } from './settings.js';
import type { Template } from './values/template.js';

export interface BrowserOptions {
  name?: BrowserName;
  device?: string;
  proxy?: { server: Template; username?: Template; password?: Template; bypass?: Template };
  headers?: Record<string, Template>;
  viewport?: { width: number; height: number };
  locale?: string;
  timezone?: string;
}
