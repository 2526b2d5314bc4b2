import * as z from 'zod';
import type { FolderEntry } from '../../contract/files.ts';
import { defineTool } from '../../contract/tool.ts';
import { folder, paging } from './parameters.ts';
import { count, quoted, renderPage } from './wording.ts';

export const listDirectory = defineTool({
  name: 'workspace__listDirectory',
  description: 'List the entries of a folder, in name order.',
  input: z.strictObject({ path: folder, ...paging(200) }),
  effects: ({ path }) => [{ kind: 'files.read', path }],
  async run({ path, ...range }, { files }) {
    const page = await files.list(path, range);
    const { items: entries, ...rest } = page;
    return { text: renderPage(page, describeEntry, '[The folder is empty.]'), data: { entries, ...rest } };
  },
});

function describeEntry({ name, type, size }: FolderEntry): string {
  if (type === 'folder') return `${quoted(name)}/`;
  return `${quoted(name)}\t${size === undefined ? type : count(size, 'byte')}`;
}
