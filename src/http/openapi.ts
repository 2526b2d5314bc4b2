import * as z from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import type { Route } from './route.ts';
import { errorReply } from './schemas.ts';

function schemaOf(schema: z.ZodType) {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return rest;
}

const json = (schema: z.ZodType) => ({ 'application/json': { schema: schemaOf(schema) } });

export function describeRoutes(routes: readonly Route[]) {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const entry of routes) paths[entry.path] = { ...paths[entry.path], [entry.method]: operationOf(entry) };
  paths['/healthz'] = {
    get: { summary: 'Whether the server is up', security: [], responses: { 200: { description: 'It is' } } },
  };
  return {
    openapi: '3.1.0',
    info: { title: 'Toolwarden', version: manifest.version, description: manifest.description },
    security: [{ token: [] }],
    paths,
    components: {
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
      responses: { refusal: { description: 'A refusal, with its cause', content: json(errorReply) } },
    },
  };
}

function operationOf({ path, role, summary, params, body, replies }: Route) {
  const parameters = Object.entries(params?.shape ?? {}).map(([name, schema]) => {
    const inPath = path.includes(`{${name}}`);
    return { name, in: inPath ? 'path' : 'query', required: inPath, schema: schemaOf(schema) };
  });
  const responses = Object.entries(replies).map(([status, reply]) => [
    status,
    typeof reply === 'string' ? { description: reply } : { description: reply[0], content: json(reply[1]) },
  ]);
  return {
    summary,
    tags: role ? [role] : ['agent', 'operator'],
    parameters,
    requestBody: body && { required: true, content: json(body) },
    responses: { ...Object.fromEntries(responses), default: { $ref: '#/components/responses/refusal' } },
  };
}
