import * as z from 'zod';
import { defineTool } from '../../contract/tool.ts';
import { encoding, file } from './parameters.ts';
import { count } from './wording.ts';

export const writeFile = defineTool({
  name: 'workspace__writeFile',
  description: 'Write a file, making parent folders. Mode create fails if it exists.',
  input: z.strictObject({
    path: file,
    content: z.string(),
    mode: z.enum(['overwrite', 'create', 'append']).default('overwrite'),
    encoding,
  }),
  effects: ({ path }) => [{ kind: 'files.write', path }],
  rehearsable: true,
  async run({ path, content, ...options }, { files }) {
    const written = await files.write(path, content, options);
    const changed = options.mode === 'append' ? 'Appended to' : 'Overwrote';
    return {
      text: `${written.created ? 'Created' : changed} ${path} (${count(written.bytes, 'byte')}).`,
      data: written,
    };
  },
});
