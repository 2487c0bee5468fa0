import { UsageError } from '../../core/errors.js';
import type { Settings } from '../../core/settings.js';
import type { Spec } from '../../core/spec.js';
import { ifKnown, Scope } from '../../core/values/scope.js';
import { startOf } from './start.js';

/** For commands that do one task: the spec with a crawl's first page as its only row. Other specs stay as they are. */
export function withFirstPageOnly(spec: Spec, { env }: Pick<Settings, 'env'>): Spec {
  const { crawl, rows, vars, path } = spec;
  if (!crawl || !rows) return spec;
  const secrets = Object.fromEntries(spec.secrets.map((name) => [name, env[name] ?? '']));
  const scope = Scope.forTask({ id: '', secrets, today: new Date().toISOString().slice(0, 10) }, vars);
  const url = crawl.isSitemap ? undefined : ifKnown(() => startOf(crawl, spec, scope));
  if (!url)
    throw new UsageError(
      `${path} finds its pages as it runs. Give it one with --rows FILE, in a column named \`url\`.`,
    );
  return { ...spec, crawl: undefined, rows: { ...rows, source: { kind: 'list', items: [{ url }] } } };
}
