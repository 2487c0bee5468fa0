import { OPERATIONS } from '../operations/index.js';
import { type Operation, schemaOf } from '../operations/operation.js';

const response = (description: string, properties: object) => ({
  description,
  content: {
    'application/json': {
      schema: {
        type: 'object',
        properties: { ok: { type: 'boolean' }, ...properties },
        additionalProperties: true,
      },
    },
  },
});

const RESPONSES = {
  200: response('It was done.', {}),
  default: response('It was refused, or the step failed.', {
    error: { type: 'object', properties: { code: { type: 'string' }, message: { type: 'string' } } },
  }),
};

function describe({ name, description, method, path, parameters, required = [] }: Operation) {
  const isInPath = (key: string) => path.includes(`{${key}}`);
  const isInBody = (key: string) => method === 'post' && !isInPath(key);
  const entries = Object.entries(parameters);
  const body = entries.filter(([key]) => isInBody(key));
  const schema = schemaOf({ parameters: Object.fromEntries(body), required: required.filter(isInBody) });
  return {
    operationId: name,
    summary: name.replaceAll('_', ' '),
    description,
    parameters: entries
      .filter(([key]) => !isInBody(key))
      .map(([key, { description: about, ...type }]) => ({
        name: key,
        in: isInPath(key) ? 'path' : 'query',
        required: required.includes(key),
        description: about,
        schema: type,
      })),
    requestBody:
      body.length > 0 ? { required: true, content: { 'application/json': { schema } } } : undefined,
    responses: RESPONSES,
  };
}

/** Kept to what Dify's importer takes: an absolute server, flat bodies, and no references or alternatives. */
export function openApiDocument(url: string, version: string) {
  const paths: Record<string, object> = {};
  for (const operation of OPERATIONS)
    paths[operation.path] = { ...paths[operation.path], [operation.method]: describe(operation) };
  return {
    openapi: '3.0.3',
    info: {
      title: 'taskrun',
      version,
      description: 'Drives a browser, and runs specs that give verified data.',
    },
    servers: [{ url }],
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
    paths,
  };
}
