import * as z from 'zod';
import { defineTool } from '../../contract/tool.ts';
import { folder, paging, searchSeconds } from './parameters.ts';
import { quoted, renderPage } from './wording.ts';

const nothing =
  'No files match. Links and what .gitignore names are skipped; give an ignored folder as path to search it.';

export const globFiles = defineTool({
  name: 'workspace__globFiles',
  description: 'Find files by name. Honours .gitignore.',
  input: z.strictObject({
    filePattern: z.string().min(1).describe('Glob, e.g. *.ts (any depth) or src/**/*.ts'),
    path: folder,
    ...paging(200),
  }),
  effects: ({ path }) => [{ kind: 'files.read', path }],
  timeout: () => searchSeconds,
  async run({ path, ...search }, { files }) {
    const page = await files.find(path, search);
    const { items: paths, ...rest } = page;
    return { text: renderPage(page, quoted, nothing), data: { paths, ...rest } };
  },
});
