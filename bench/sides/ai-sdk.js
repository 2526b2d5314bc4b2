import assert from 'node:assert/strict';
import { generateText, isStepCount, tool } from 'ai';
import { MockLanguageModelV4 } from 'ai/test';
import { emptyTool } from './empty-tool.js';

/** One `generateText` of `steps` steps, in each of which a mock model calls the tool. */
export function aiSdkSteps(steps) {
  const { description, schema, answer } = emptyTool;
  const tools = { read: tool({ description, inputSchema: schema, execute: answer }) };

  return async () => {
    let serial = 0;
    const model = new MockLanguageModelV4({ doGenerate: async () => toolCall(++serial) });
    const result = await generateText({ model, tools, prompt: 'Go.', stopWhen: isStepCount(steps) });
    return () => assert.equal(result.steps.at(-1).toolResults[0].output, answer({ serial: steps }));
  };
}

function toolCall(serial) {
  return {
    content: [{ type: 'tool-call', toolCallId: `call-${serial}`, toolName: 'read', input: JSON.stringify({ serial }) }],
    finishReason: { unified: 'tool-calls' },
    usage: { inputTokens: { total: 1 }, outputTokens: { total: 1 } },
    warnings: [],
  };
}
