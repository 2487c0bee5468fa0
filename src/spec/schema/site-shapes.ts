// The keys under `browser` for sites that are guarded, or that depend on place and time.

import { dirname } from 'node:path';
import type { NamedFile } from '../../core/browser-options.js';
import {
  choice,
  convert,
  flag,
  literal,
  object,
  oneOrMore,
  optional,
  refine,
  required,
  SCALAR,
  type Shape,
} from '../../core/shape.js';
import type { SourceNode } from '../../core/spec-reader.js';
import { readClock } from '../../core/values/clock.js';
import { code } from '../wording.js';

const PERMISSIONS = [
  'accelerometer',
  'ambient-light-sensor',
  'background-sync',
  'camera',
  'clipboard-read',
  'clipboard-write',
  'geolocation',
  'gyroscope',
  'local-fonts',
  'local-network-access',
  'magnetometer',
  'microphone',
  'midi',
  'midi-sysex',
  'notifications',
  'payment-handler',
  'screen-wake-lock',
  'storage-access',
];

/** `bindBrowser` checks its values and files, which depend on the spec, and takes the node off. */
export interface WithNode {
  node?: SourceNode;
}

const withNode = <T>(shape: Shape<T>): Shape<T & WithNode> =>
  convert(shape, (value, node) => ({ ...value, node }));

function origin(scheme: RegExp, wanted: string): Shape<string> {
  const isOrigin = (written: string) =>
    scheme.test(written) && URL.canParse(written) && !/[$*]/.test(written);
  return convert(
    refine(literal, (written) =>
      isOrigin(written)
        ? undefined
        : `${code(written)} is not ${wanted}, such as https://staging.example.com.`,
    ),
    (written) => (isOrigin(written) ? new URL(written).origin : written),
  );
}

const file: Shape<NamedFile> = {
  schema: literal.schema,
  read: (node, reader) => ({ written: node.text, folder: dirname(reader.file) }),
};

const mayBeEmpty: Shape<string> = { ...literal, schema: { type: SCALAR } };

const number = (minimum: number, maximum?: number): Shape<number> => ({
  schema: { type: 'number', minimum, ...(maximum !== undefined && { maximum }) },
  read: (node) => Number(node.value),
});

const credentials = object({
  username: required(mayBeEmpty, 'The name that the site asks for.'),
  password: required(mayBeEmpty, 'Its password. Reports never show it.'),
  origin: optional(
    origin(/^https?:\/\//i, 'an origin'),
    "The one origin that gets them. Default: the spec's own.",
  ),
});

const certificate = refine(
  object({
    origin: required(
      origin(/^https:\/\//i, 'an HTTPS origin'),
      'The one origin that is shown this certificate.',
    ),
    certPath: optional(file, 'The certificate, in PEM format. The path is relative to this file.'),
    keyPath: optional(file, 'Its private key, in PEM format.'),
    pfxPath: optional(file, 'Both in one PFX or PKCS #12 file.'),
    passphrase: optional(literal, 'For an encrypted key. Reports never show it.'),
  }),
  ({ certPath, keyPath, pfxPath }) =>
    (pfxPath ? !certPath && !keyPath : certPath && keyPath)
      ? undefined
      : 'A client certificate needs both `certPath` and `keyPath`, or else only `pfxPath`.',
);

export const SITE_FIELDS = {
  httpCredentials: optional(
    refine(oneOrMore(withNode(credentials)), (all) =>
      new Set(all.map((each) => each.origin)).size === all.length
        ? undefined
        : 'Two of these credentials would go to the same site. Give each its own `origin`.',
    ),
    "For HTTP authentication: `{ username, password }`, or a list with an `origin` for each. They go only to the spec's own origins.",
  ),
  ignoreHTTPSErrors: optional(
    flag,
    'Accept certificates that the browser does not trust, such as self-signed ones.',
  ),
  clientCertificates: optional(
    oneOrMore(withNode(certificate)),
    'Certificates for sites that ask the browser for one.',
  ),
  permissions: optional(oneOrMore(choice(PERMISSIONS)), 'What pages may use without asking.'),
  geolocation: optional(
    object({
      latitude: required(number(-90, 90), 'In degrees.'),
      longitude: required(number(-180, 180), 'In degrees.'),
      accuracy: optional(number(0), 'In metres. Default: 0.'),
    }),
    'Where the browser says that it is. It also grants the permission.',
  ),
  colorScheme: optional(
    choice(['light', 'dark', 'no-preference']),
    'The colour scheme that pages are asked for.',
  ),
  clock: optional(
    refine(literal, (written) =>
      readClock(written, 'UTC') === undefined
        ? `${code(written)} is not a time from 1970 on. Write one such as 2027-01-31T09:00.`
        : undefined,
    ),
    "When the page's clock starts, in the browser's time zone, such as 2027-01-31T09:00. `${today}` follows it.",
  ),
};
