// The script of the frame that shows a canvas. The frame is sandboxed, and talks only with the dashboard.

export type StageMessage = { html: string } | { expression: string };

async function evaluate(expression: string): Promise<string> {
  try {
    // biome-ignore lint/security/noGlobalEval: the frame runs the agent's scripts in any case
    const value = await globalThis.eval(expression);
    return value instanceof Element
      ? value.outerHTML
      : typeof value === 'string'
        ? value
        : String(JSON.stringify(value));
  } catch (error) {
    return String(error);
  }
}

async function hear({ source, data }: MessageEvent<StageMessage>): Promise<void> {
  if (source !== parent) return;
  if ('expression' in data) return parent.postMessage({ result: await evaluate(data.expression) }, '*');
  document.open();
  // Opening a document drops its listeners.
  addEventListener('message', hear);
  document.write(data.html);
  document.close();
}

addEventListener('message', hear);
parent.postMessage({ ready: true }, '*');
