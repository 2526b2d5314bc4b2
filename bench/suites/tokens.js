import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { connect, programsIn } from '../sides/mcp.js';

export default async function* tokens({ folder }) {
  const { toolwarden, filesystemServer } = programsIn(folder);
  const [all, theirs] = [await toolsOf(toolwarden('mcp')), await toolsOf(filesystemServer)];
  const workspace = all.filter(({ name }) => name.startsWith('workspace__'));

  const peer = { peer: cost(theirs), against: `Filesystem server's ${theirs.length}` };
  yield {
    work: `The ${workspace.length} file and shell tools`,
    unit: 'tokens',
    ours: cost(workspace),
    ...peer,
    limit: 1400,
  };
  yield { work: `All ${all.length} default tools`, unit: 'tokens', ours: cost(all), limit: 3500 };
}

async function toolsOf(args) {
  const server = await connect(args);
  return server.tools().finally(server.close);
}

/** Counts what a client passes on to the model, which leaves out annotations and output schemas. */
function cost(tools) {
  return countTokens(
    JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))),
  );
}
