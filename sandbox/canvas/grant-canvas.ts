import type { Canvas, Canvases } from '../../src/contract/canvas.ts';
import type { CallScope } from '../../src/contract/capabilities.ts';
import { codeOf, Failure } from '../../src/contract/failure.ts';
import type { Workers } from '../workers/open-workers.ts';

export function grantCanvas(scope: CallScope, canvases: Canvases, workers: Workers): Canvas {
  function id(): string {
    scope.signal.throwIfAborted();
    return scope.effects.flatMap((effect) => (effect.kind === 'canvas' ? effect.id : []))[0] ?? '';
  }

  return {
    current: async () => canvases.current(id()),
    render: async (type, content) => canvases.render(id(), type, content),
    clear: async () => canvases.clear(id()),
    async evaluate(expression) {
      const frame = (await canvases.current(id())) ?? { content_type: 'html' as const, content: '' };
      const [result] = await Promise.allSettled([workers.runApart('evaluate', { frame, expression }, scope)]);
      // What hit a limit here would hang the viewer's tab, which has none.
      if (result.status === 'fulfilled' || codeOf(result.reason) === 'eval_error')
        await canvases.announce(id(), expression);
      if (result.status === 'fulfilled') return result.value;
      // Some ways to use up an isolate's memory end its whole process.
      if (!/^(?:worker_failed|out_of_memory)$/.test(codeOf(result.reason) ?? '')) throw result.reason;
      throw new Failure(
        'eval_limit',
        `The expression used up its memory, or its isolate failed. Ask for less. ${result.reason.message}`,
      );
    },
  };
}
