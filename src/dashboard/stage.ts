// The script of the frame that shows a canvas. The frame is sandboxed, and talks only with the dashboard.

export type StageMessage = { html: string } | { expression: string };

/*
 * A content security policy does not cover WebRTC, so it is taken away here. A nested `srcdoc` frame would have it
 * afresh, so no markup may name one: not outright, by an XML entity, or written in pieces.
 */
const freshRealm = /srcdoc|<!entity/gi;
const namesFreshRealm = RegExp.prototype.exec.bind(new RegExp(freshRealm, 'i'));
const write = document.write.bind(document);
const asItIs = (text: string) => text;

for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) Reflect.deleteProperty(globalThis, name);
for (const name of ['write', 'writeln']) Reflect.deleteProperty(Document.prototype, name);
Reflect.get(globalThis, 'trustedTypes')?.createPolicy('default', {
  createHTML: (html: string, _type: string, sink: string) =>
    namesFreshRealm(html) || namesFreshRealm(sink) ? null : html,
  createScript: asItIs,
  createScriptURL: asItIs,
});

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
  write(data.html.replace(freshRealm, (word) => `${word[0]}\u2060${word.slice(1)}`));
  document.close();
}

addEventListener('message', hear);
parent.postMessage({ ready: true }, '*');
