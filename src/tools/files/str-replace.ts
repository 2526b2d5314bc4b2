import * as z from 'zod';
import { defineTool } from '../../contract/tool.ts';
import { encoding, file, readsAndWrites } from './parameters.ts';
import { planReplacement } from './plan-replacement.ts';
import { count } from './wording.ts';

export const strReplace = defineTool({
  name: 'workspace__strReplace',
  description: 'Replace literal text in a file. old_string must occur once, unless replace_all.',
  input: z.strictObject({
    path: file,
    old_string: z.string().min(1),
    new_string: z.string(),
    replace_all: z.boolean().optional(),
    encoding,
  }),
  effects: readsAndWrites,
  rehearsable: true,
  async run({ path, encoding, ...replacement }, { files }) {
    const { changes, firstLine } = await files.edit(path, (text) => planReplacement(text, replacement), { encoding });
    return {
      text: `Made ${count(changes, 'replacement')} in ${path}, from line ${firstLine}.`,
      data: { replacements: changes, firstLine },
    };
  },
});
