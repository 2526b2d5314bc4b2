import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Frame } from '../../contract/canvas.ts';
import { htmlOf } from '../../contract/frame-html.ts';
import { Code } from '../parts.tsx';
import type { StageMessage } from '../stage.ts';

/** Shows one frame, and evaluates in it each expression that is added. */
export function Stage({ frame, expressions }: { frame: Frame; expressions: string[] }) {
  const element = useRef<HTMLIFrameElement>(null);
  const sent = useRef(0);
  const [isReady, setReady] = useState(false);
  const [result, setResult] = useState<string>();
  const post = (message: StageMessage) => element.current?.contentWindow?.postMessage(message, '*');

  useLayoutEffect(() => {
    // The frame's scripts can say anything, so what comes from it is only ever shown as text.
    function hear({ source, data }: MessageEvent): void {
      if (source !== element.current?.contentWindow) return;
      if (data?.ready) setReady(true);
      else if (typeof data?.result === 'string' && sent.current > 0) setResult(data.result.slice(0, 5000));
    }
    addEventListener('message', hear);
    return () => removeEventListener('message', hear);
  }, []);

  useEffect(() => void (isReady && post({ html: htmlOf(frame) })), [isReady]);
  useEffect(() => {
    for (const expression of isReady ? expressions.slice(sent.current) : []) post({ expression });
    if (isReady) sent.current = expressions.length;
  }, [isReady, expressions.length]);

  return (
    <>
      <iframe ref={element} title="The canvas" sandbox="allow-scripts" src="/stage" />
      {result !== undefined && (
        <footer>
          <Code text={`› ${expressions.at(-1)}\n${result}`} />
        </footer>
      )}
    </>
  );
}
