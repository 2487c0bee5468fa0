// Checks a spec's credentials and certificates, once it is known which layer's apply and which names they may use.

import {
  type BrowserOptions,
  CERTIFICATE_FILES,
  type ClientCertificate,
  pathOf,
} from '../core/browser-options.js';
import { whyOutOfReach } from '../core/files/confinement.js';
import type { Problem } from '../core/source.js';
import type { Spec } from '../core/spec.js';
import type { SourceNode } from '../core/spec-reader.js';
import { hasValues } from '../core/values/template.js';
import type { Document } from './document.js';
import { LARGEST_FILE, statOf } from './files.js';
import { checkReferences } from './references.js';
import type { ReadSpec } from './rows/attach.js';
import type { WithNode } from './schema/site-shapes.js';
import type { ReadingScope, Workspace } from './scope.js';
import { code } from './wording.js';

export function bindBrowser(
  { spec, findings }: ReadSpec,
  document: Document,
  workspace: Workspace,
  open: boolean,
): void {
  const vars = new Map(Object.keys(spec.vars).map((name) => [name, 'passed' as const]));
  const { browser, secrets } = spec;
  const scope = {
    workspace,
    findings,
    document,
    callers: [],
    vars,
    secrets,
    inLoop: false,
    inOptional: false,
    open,
  };
  const checkValues = (node: SourceNode | undefined, ...keys: string[]) => {
    for (const value of keys.flatMap((key) => node?.entries.get(key) ?? []))
      checkReferences(value, scope, true);
  };
  browser.httpCredentials &&= browser.httpCredentials.map((each) => {
    const { node, ...credentials }: typeof each & WithNode = each;
    checkValues(node, 'username', 'password');
    return { ...credentials, httpsOnly: httpsOnlyHosts(spec) };
  });
  browser.clientCertificates &&= browser.clientCertificates.map((each) => {
    const { node, ...certificate }: typeof each & WithNode = each;
    checkValues(node, 'passphrase');
    if (node) checkFiles(certificate, node, scope);
    return certificate;
  });
  hidePasswords([...document.problems, ...findings.problems, ...findings.unmet], browser);
}

/** A problem quotes its line, which may hold a password too. The mask is as long, so that columns stay right. */
function hidePasswords(
  problems: Problem[],
  { httpCredentials = [], clientCertificates = [] }: BrowserOptions,
): void {
  const written = [
    ...httpCredentials.map((each) => each.password),
    ...clientCertificates.map((each) => each.passphrase),
  ];
  for (const password of written.filter((each): each is string => !!each && !hasValues(each))) {
    for (const problem of problems)
      problem.at &&= {
        ...problem.at,
        source: problem.at.source.replaceAll(password, '*'.repeat(password.length)),
      };
  }
}

/** `hosts` has no schemes. An address whose host is a value may be any of them. */
function httpsOnlyHosts({ hosts, baseUrl, vars, steps, cleanup, crawl }: Spec): string[] {
  const written = JSON.stringify([baseUrl, vars, steps, cleanup, crawl?.start], (key, value) =>
    key === 'at' ? undefined : value,
  );
  const plain = [...written.matchAll(/http:\/\/[^/"?#\s]+/gi)].map(([address]) => address);
  return hosts.filter((host) =>
    plain.every(
      (address) => !address.includes('${') && !(URL.canParse(address) && new URL(address).host === host),
    ),
  );
}

function checkFiles(certificate: ClientCertificate, node: SourceNode, scope: ReadingScope): void {
  const { workspace, findings, document } = scope;
  // The config is the owner's, and may keep its keys outside the served folder.
  const confinement = node.at.file === document.path ? workspace.confinement : undefined;
  for (const key of CERTIFICATE_FILES) {
    const [file, at] = [certificate[key], node.entries.get(key)?.at];
    if (!file || !at) continue;
    const refusal =
      confinement?.callerWrote === 'all'
        ? "Only a served spec may use a client certificate, which is one of the owner's files."
        : whyOutOfReach(confinement, pathOf(file));
    const stats = statOf(pathOf(file));
    if (refusal) findings.problems.push({ at, message: refusal });
    else if (!stats?.isFile())
      findings.problems.push({
        at,
        message: `There is no file ${code(file.written)}. The path is relative to ${at.file}.`,
      });
    else if (stats.size === 0 || stats.size > LARGEST_FILE)
      findings.problems.push({
        at,
        message: `${code(file.written)} is empty or over 1 MB, so it is no certificate or key.`,
      });
  }
}
