import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import type { Outcome } from '../contract/outcome.ts';
import type { ToolDescription } from '../runtime/api.ts';

export function toMcpTool({ name, description, inputSchema, class: effectClass, openWorld }: ToolDescription): Tool {
  const annotations = { readOnlyHint: effectClass === 'read', openWorldHint: openWorld };
  return {
    name,
    description,
    inputSchema: inputSchema as Tool['inputSchema'],
    annotations: annotations.readOnlyHint ? annotations : { ...annotations, destructiveHint: true },
  };
}

/** `data` stays out of `structuredContent`: given that, some clients hide the text and images from the model. */
export function toMcpResult({ id, status, content, data, error }: Outcome): CallToolResult {
  return {
    content,
    isError: status !== 'succeeded',
    _meta: {
      'toolwarden/id': id,
      'toolwarden/status': status,
      ...(error && { 'toolwarden/code': error.code }),
      ...(data !== undefined && { 'toolwarden/data': data }),
    },
  };
}
