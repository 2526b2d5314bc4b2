import * as z from 'zod';
import { defineTool } from '../../contract/tool.ts';
import { folder, paging, searchSeconds } from './parameters.ts';
import { quoted, renderPage } from './wording.ts';

const nothing = 'No matches. Ignored, binary and secret files are skipped; give a text file as path to search it.';

export const grepFiles = defineTool({
  name: 'workspace__grepFiles',
  description: 'Search the lines of a file, or of the files in a folder. Honours .gitignore.',
  input: z.strictObject({
    query: z.string().min(1).describe('Regular expression'),
    path: folder,
    filePattern: z.string().optional().describe('Glob'),
    ignoreCase: z.boolean().optional(),
    ...paging(100),
  }),
  effects: ({ path }) => [{ kind: 'files.read', path }],
  timeout: () => searchSeconds,
  async run({ path, ...search }, { files }) {
    const page = await files.grep(path, search);
    const { items, ...rest } = page;
    return {
      text: renderPage(page, (match) => `${quoted(match.path)}:${match.line}:${match.text}`, nothing),
      data: { matches: items.map(({ path, line }) => ({ path, line })), ...rest },
    };
  },
});
