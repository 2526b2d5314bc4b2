import type { HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { Failure } from '../contract/failure.ts';
import { remembering } from '../runtime/remembering.ts';
import { type Admission, closing, refusalOf, tokenOf } from './admission.ts';
import type { Metrics } from './metrics.ts';
import { describeRoutes } from './openapi.ts';
import { createPages } from './pages.ts';
import { jsonReader } from './read-json.ts';
import { type HttpContext, type Route, route, serveRoute } from './route.ts';

export interface AppOptions {
  routes: Route[];
  admission: Admission;
  metrics: Metrics;
  isClosing(): boolean;
  log(message: string): void;
}

export function createApp({ routes: given, admission, metrics, isClosing, log }: AppOptions) {
  const app = new Hono<{ Bindings: HttpBindings }>();
  const pageAt = createPages();
  const readerOf = remembering((_bearer: string) => jsonReader());
  const routes: Route[] = [
    ...given,
    route({
      method: 'get',
      path: '/openapi.json',
      summary: 'Describe this API',
      replies: { 200: 'OpenAPI 3.1' },
      handle: async () => [200, describeRoutes(routes)],
    }),
  ];

  function arrive({ env: { incoming, outgoing } }: HttpContext): void {
    outgoing.setHeader('cache-control', 'no-store').setHeader('x-content-type-options', 'nosniff');
    admission.checkSource(incoming);
    if (isClosing()) throw closing();
  }

  function refuse(error: unknown, context: HttpContext): Response {
    const { status, headers, body } = refusalOf(error);
    if (status === 500)
      log(`${context.req.method} ${context.req.routePath} failed: ${error instanceof Error ? error.stack : error}`);
    metrics.refused(status);
    return context.json(body, status as ContentfulStatusCode, headers);
  }

  app.get('/healthz', (context) => {
    arrive(context);
    return context.json({ status: 'ok' });
  });

  // A browser sends no token when it loads a page. It shows one that comes with a 401 all the same.
  for (const path of ['/', '/stage'] as const) {
    app.get(path, (context) => {
      arrive(context);
      const { html, headers } = pageAt(path);
      const isKnown = admission.isValid(context.req.query('token') ?? tokenOf(context.env.incoming));
      return context.html(html, isKnown ? 200 : 401, { ...headers, 'referrer-policy': 'no-referrer' });
    });
  }

  const patternOf = ({ path }: Route) => path.replace(/\{(\w+)\}/g, ':$1');
  for (const entry of routes) {
    app.on(entry.method, patternOf(entry), (context) => {
      arrive(context);
      const bearer = admission.admit(tokenOf(context.env.incoming), entry.role);
      return serveRoute(entry, bearer, context, readerOf(`${bearer.role}.${bearer.name}`));
    });
  }

  app.onError(refuse).notFound((context) => {
    try {
      arrive(context);
      admission.admit(tokenOf(context.env.incoming));
      const matching = routes.filter(({ path }) =>
        new RegExp(`^${path.replace(/\{\w+\}/g, '[^/]+')}$`).test(context.req.path),
      );
      const methods = matching.map(({ method }) => method.toUpperCase()).join(', ');
      if (methods) context.header('allow', methods);
      throw methods
        ? new Failure('method_not_allowed', `Use ${methods} here.`)
        : new Failure('not_found', 'No such route. See /openapi.json.');
    } catch (error) {
      return refuse(error, context);
    }
  });
  return app;
}
