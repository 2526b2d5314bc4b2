import { useEffect, useState } from 'preact/hooks';
import type { CanvasNews, Frame } from '../../contract/canvas.ts';
import { api, token } from '../api.ts';
import { useApi, useNow } from '../live.ts';
import { linkTo, type Place } from '../navigation.ts';
import { clock, Empty, Trouble } from '../parts.tsx';
import { Stage } from './stage.tsx';

export function CanvasView({ place }: { place: Place }) {
  const listed = useApi<{ canvases: string[] }>('/api/canvas', ({ type }) => type === 'succeeded');
  useNow(3000, listed.reload);
  const ids = listed.data?.canvases ?? [];
  // The first that is seen stays, although another may be drawn on later.
  const [usual, setUsual] = useState<string>();
  useEffect(() => setUsual((before) => before ?? ids[0]), [ids[0]]);
  const id = place.id || usual || ids[0] || 'default';
  return listed.data ? <OneCanvas key={id} id={id} ids={ids.toSorted()} /> : <Trouble error={listed.error} />;
}

function OneCanvas({ id, ids }: { id: string; ids: string[] }) {
  const path = `/api/canvas/${encodeURIComponent(id)}`;
  const history = useApi<{ frames: Frame[] }>(`${path}/history`);
  const [live, setLive] = useState<{ frame?: Frame; expressions: string[] }>({ expressions: [] });
  const [past, setPast] = useState<Frame>();

  useEffect(() => {
    let [socket, retry]: [WebSocket?, ReturnType<typeof setTimeout>?] = [];
    function connect(): void {
      socket = new WebSocket(`${location.origin.replace('http', 'ws')}/ws/canvas/${encodeURIComponent(id)}`, [
        'toolwarden',
        token(),
      ]);
      socket.onclose = () => {
        retry = setTimeout(connect, 1000);
      };
      socket.onmessage = ({ data }) => {
        const news: CanvasNews = JSON.parse(data);
        if (news.type === 'eval')
          return setLive((before) => ({ ...before, expressions: [...before.expressions, news.expression] }));
        setLive({ frame: news.type === 'frame' ? news.frame : undefined, expressions: [] });
        if (news.type === 'clear') setPast(undefined);
        history.reload();
      };
    }
    connect();
    return () => {
      clearTimeout(retry);
      Object.assign(socket ?? {}, { onclose: null });
      socket?.close();
    };
  }, []);

  const shown = past ?? live.frame;
  const frames = history.data?.frames.toReversed() ?? [];
  return (
    <main class="canvas">
      <aside>
        <nav class="tree" aria-label="Canvases">
          <h3>Canvases</h3>
          {[...new Set([...ids, id])].map((each) => (
            <a key={each} href={linkTo({ view: 'canvas', id: each })} aria-current={each === id}>
              {each}
            </a>
          ))}
          {frames.length > 0 && <h3>History</h3>}
          {frames.map((frame, index) => (
            <button
              key={frame.frame_id}
              type="button"
              aria-current={frame.frame_id === shown?.frame_id}
              onClick={() => setPast(index > 0 ? frame : undefined)}
            >
              <span>{clock(frame.timestamp)}</span>
              <small>{index === 0 ? 'live' : frame.content_type}</small>
            </button>
          ))}
        </nav>
      </aside>
      {shown ? (
        <article class="pane">
          <header>
            <h2>{id}</h2>
            <span class={`pill ${past ? '' : 'succeeded'}`}>{past ? 'from history' : 'live'}</span>
            <span class="aside">Drawn by an agent, in a sandbox</span>
            <button type="button" onClick={() => confirm(`Clear "${id}" and its history?`) && api(path, 'DELETE')}>
              Clear
            </button>
          </header>
          <Stage key={shown.frame_id} frame={shown} expressions={past ? [] : live.expressions} />
        </article>
      ) : (
        history.data?.frames.length === 0 && (
          <Empty icon="canvas" title="Nothing is drawn">
            What an agent renders with the canvas tool appears here, live.
          </Empty>
        )
      )}
    </main>
  );
}
