import { useEffect } from 'preact/hooks';
import type { ChainStatus } from '../../http/routes/traces.ts';
import { api } from '../api.ts';
import { useApi, useNow } from '../live.ts';
import { ago } from '../parts.tsx';

export function Chain() {
  const { data, reload } = useApi<ChainStatus>('/api/chain');
  const { running = false, last } = data ?? {};
  const now = useNow(running ? 500 : 10_000, reload);
  const verify = () => api('/api/chain', 'POST').finally(reload);
  useEffect(() => void (data && !last && !running && verify()), [Boolean(data)]);

  return (
    <div class={`chain ${last ? (last.ok ? 'succeeded' : 'failed') : ''}`} role="status">
      <b>{last ? (last.ok ? 'The journal is intact' : 'The journal fails its check') : 'The journal is unchecked'}</b>
      {last?.problems.slice(0, 3).map((problem) => (
        <p key={problem}>{problem}</p>
      ))}
      <small>
        {running ? 'Checking…' : last && `${last.events?.toLocaleString() ?? 0} events, ${ago(last.at, now)}`}
      </small>
      <button type="button" disabled={running} onClick={verify}>
        Verify
      </button>
    </div>
  );
}
