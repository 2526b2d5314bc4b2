import * as z from 'zod';
import { defineFamily } from '../../contract/family.ts';
import { editLines } from './edit-lines.ts';
import { globFiles } from './glob-files.ts';
import { grepFiles } from './grep-files.ts';
import { listDirectory } from './list-directory.ts';
import { readFile } from './read-file.ts';
import { strReplace } from './str-replace.ts';
import { writeFile } from './write-file.ts';

export const filesFamily = defineFamily({
  section: 'files',
  config: z.strictObject({
    enabled: z.boolean().default(true).describe('Read, write, edit, list and search files in the workspace.'),
  }),
  tools: () => [readFile, writeFile, strReplace, editLines, listDirectory, globFiles, grepFiles],
});
