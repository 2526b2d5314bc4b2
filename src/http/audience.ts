import { Failure } from '../contract/failure.ts';
import { type Admission, closing } from './admission.ts';
import type { Metrics } from './metrics.ts';

const mostViewers = 1000;
const checkMs = 1000;

export interface Viewer {
  token: string | undefined;
  dismiss(): void;
}

/** Whoever holds a stream open. A token that is revoked loses its streams too. */
export function createAudience({ isValid }: Admission, metrics: Metrics) {
  const viewers = new Set<Viewer>();
  let isClosed = false;
  const dismiss = (which: (viewer: Viewer) => boolean) => [...viewers].filter(which).map((viewer) => viewer.dismiss());
  const checking = setInterval(() => dismiss(({ token }) => !isValid(token)), checkMs).unref();

  return {
    /** Gives a way to leave. */
    join(viewer: Viewer): () => void {
      if (isClosed) throw closing();
      if (viewers.size >= mostViewers)
        throw new Failure('too_many_requests', `${mostViewers} viewers are connected. Close some.`);
      metrics.viewers.set(viewers.add(viewer).size);
      return () => void (viewers.delete(viewer) && metrics.viewers.set(viewers.size));
    },
    close(): void {
      isClosed = true;
      clearInterval(checking);
      dismiss(() => true);
    },
  };
}

export type Audience = ReturnType<typeof createAudience>;
