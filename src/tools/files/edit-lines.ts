import * as z from 'zod';
import { defineTool } from '../../contract/tool.ts';
import { encoding, file, readsAndWrites } from './parameters.ts';
import { planLineEdits } from './plan-line-edits.ts';
import { count } from './wording.ts';

const edit = z.strictObject({
  line: z.int().min(1),
  end_line: z.int().min(0).optional().describe('Inclusive; default line. line-1 inserts before line'),
  expected: z.string().optional().describe('Current text of these lines; refused if it differs'),
  text: z.string().optional().describe('New lines; empty deletes'),
});

export const editLines = defineTool({
  name: 'workspace__editLines',
  description: 'Replace, insert or delete lines, all or nothing. Numbers refer to the file before any edit.',
  input: z.strictObject({ path: file, edits: z.array(edit).min(1), encoding }),
  effects: readsAndWrites,
  rehearsable: true,
  async run({ path, edits, encoding }, { files }) {
    const { changes, firstLine } = await files.edit(path, (text) => planLineEdits(text, edits), { encoding });
    return { text: `Made ${count(changes, 'edit')} in ${path}.`, data: { edits: changes, firstLine } };
  },
});
