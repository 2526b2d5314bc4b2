import { useEffect, useState } from 'preact/hooks';
import type { CallSummary } from '../../runtime/api.ts';
import { api } from '../api.ts';
import { useApi } from '../live.ts';

interface Page {
  calls: CallSummary[];
  next?: number;
}

const pageSize = 50;

/** The latest matching calls, live, and older ones as they are found. The server answers soon, and says where to go on. */
export function useCalls(filters: Record<string, string>) {
  const path = `/api/traces?${new URLSearchParams(filters)}`;
  const latest = useApi<Page>(path, ({ call, session }) => call !== null && session === (filters.session ?? session));
  const [older, setOlder] = useState<Page & { path: string; wanted: number; error?: Error }>();
  const kept = older?.path === path ? older : undefined;

  // What was on show when older calls were first asked for stays, so that new calls open no gap.
  const calls = [
    ...new Map([...(kept?.calls ?? []), ...(latest.data?.calls ?? [])].map((call) => [call.id, call])).values(),
  ];
  calls.sort((one, other) => other.requestedAt.localeCompare(one.requestedAt));
  const { next } = kept ?? latest.data ?? {};
  const wanted = kept?.wanted ?? pageSize;
  const goesOn = next !== undefined && calls.length < wanted && !kept?.error;

  useEffect(() => {
    let isCurrent = true;
    const add = (page: Page & { error?: Error }) =>
      isCurrent && setOlder({ ...page, calls: [...calls, ...page.calls], path, wanted });
    if (goesOn) api<Page>(`${path}&before=${next}`).then(add, (error) => add({ calls: [], next, error }));
    return () => {
      isCurrent = false;
    };
  }, [path, next, goesOn]);

  const more =
    next !== undefined && !goesOn && (() => setOlder({ calls, next, path, wanted: calls.length + pageSize }));
  return { calls, more, isSearching: goesOn || !(latest.data || latest.error), error: latest.error ?? kept?.error };
}
