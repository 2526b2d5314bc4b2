import { defineTool } from '../../contract/tool.ts';
import { input } from './input.ts';

export const calculator = defineTool({
  name: 'calculator',
  description: 'Decimal arithmetic and statistics.',
  input,
  effects: () => [],
  async run(request) {
    const { calculate } = await import('./calculate.ts');
    const result = calculate(request);
    return { text: Array.isArray(result) ? result.join(', ') : String(result), data: { result } };
  },
});
