import { createHash } from 'node:crypto';
import { lstatSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launch, project, serve } from '../support/index.js';

/** A spec that orders each row's item with a request, so it needs no browser. */
export const ORDER = `rows: items.csv
steps:
  - { request: POST /order, json: { item: "\${row.item}" }, save: order }
`;

/** A project with `spec.yaml`, and a site that notes its orders. An order for `hang` gets no answer. */
export async function shop(
  spec: string,
  files: Record<string, string> = {},
  routes: Parameters<typeof serve>[0] = {},
) {
  const orders: string[] = [];
  const site = await serve({
    '/order': (_request, response, body) => {
      const { item } = JSON.parse(body);
      orders.push(item);
      if (item === 'hang') return;
      response.writeHead(item === 'bad' ? 500 : 200, { 'content-type': 'application/json' });
      response.end(JSON.stringify({ item, size: item.length, echo: JSON.parse(body).echo }));
    },
    ...routes,
  });
  const cwd = project({
    'spec.yaml': spec,
    'items.csv': 'item\nfig\npear\nbanana\n',
    ...files,
    'taskrun.config.yaml': `baseUrl: ${site.url}\nworkers: 1\n${files['taskrun.config.yaml'] ?? ''}`,
  });
  const start = (...args: string[]) => launch(args, { cwd, env: { TOKEN: 'hunter2-x9' } });
  const read = (path: string) => readFileSync(join(cwd, path), 'utf8');
  return {
    cwd,
    orders,
    site,
    start,
    read,
    run: (...args: string[]) => start('spec.yaml', ...args).ended,
    recheck: (...args: string[]) => start('recheck', 'spec.yaml', ...args).ended,
    edit: (from: string, to: string, path = 'spec.yaml') => {
      if (!read(path).includes(from)) throw new Error(`${path} does not have ${from}`);
      writeFileSync(
        join(cwd, path),
        read(path).replace(from, () => to),
      );
    },
  };
}

export const statuses = ({ results }) => results.map(({ status }) => status).join(' ');

/** Every name under a folder, with a hash of what it holds. */
export function snapshot(dir: string) {
  return (readdirSync(dir, { recursive: true }) as string[]).sort().map((name) => {
    const path = join(dir, name);
    const stat = lstatSync(path);
    const content = stat.isFile() ? readFileSync(path) : stat.isSymbolicLink() ? readlinkSync(path) : '';
    return `${name} ${createHash('sha1').update(content).digest('hex')}`;
  });
}
