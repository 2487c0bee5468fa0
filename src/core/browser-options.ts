import { resolve } from 'node:path';
import type { Template } from './values/template.js';

export const BROWSER_NAMES = ['chromium', 'chrome', 'msedge', 'firefox', 'webkit'] as const;
export type BrowserName = (typeof BROWSER_NAMES)[number];

export interface HttpCredentials {
  username: Template;
  password: Template;
  /** Without it, they go to the spec's own origins. */
  origin?: string;
  /** The spec's hosts that it reaches only over HTTPS. They get no password over plain HTTP. */
  httpsOnly?: string[];
}

/** A path, and the folder of the file that names it. Hashes leave the folder out. */
export interface NamedFile {
  written: string;
  folder: string;
}

export const CERTIFICATE_FILES = ['certPath', 'keyPath', 'pfxPath'] as const;

export type ClientCertificate = { origin: string; passphrase?: Template } & {
  [key in (typeof CERTIFICATE_FILES)[number]]?: NamedFile;
};

export interface BrowserOptions {
  name?: BrowserName;
  device?: string;
  proxy?: { server: Template; username?: Template; password?: Template; bypass?: Template };
  headers?: Record<string, Template>;
  viewport?: { width: number; height: number };
  locale?: string;
  timezone?: string;
  httpCredentials?: HttpCredentials[];
  ignoreHTTPSErrors?: boolean;
  clientCertificates?: ClientCertificate[];
  permissions?: string[];
  geolocation?: { latitude: number; longitude: number; accuracy?: number };
  colorScheme?: 'light' | 'dark' | 'no-preference';
  /** When the page's clock starts, as it was written. */
  clock?: string;
  /** Once filled in: how far the page's clock is ahead of the real one, in milliseconds. */
  clockOffset?: number;
}

export const pathOf = ({ folder, written }: NamedFile) => resolve(folder, written.replaceAll('\\', '/'));

export function certificateFilesOf({ clientCertificates = [] }: BrowserOptions): NamedFile[] {
  return clientCertificates.flatMap((each) => CERTIFICATE_FILES.flatMap((key) => each[key] ?? []));
}
