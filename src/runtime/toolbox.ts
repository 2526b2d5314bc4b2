import { Failure } from '../contract/failure.ts';
import { defineTool, type Tool } from '../contract/tool.ts';
import type { FamilySetUp, families } from '../tools/families.ts';
import { readOutput } from '../tools/output/read-output.ts';
import type { ToolDescription } from './api.ts';
import { didYouMean } from './config/suggest.ts';
import { describeTool } from './describe-tool.ts';
import { remembering } from './remembering.ts';

export type BuiltInTool = ReturnType<(typeof families)[number]['tools']>[number] | typeof readOutput;

export interface Toolbox {
  /** Fails with `unknown_tool` or `tool_disabled`. */
  get(name: string): Tool;
  describe(): ToolDescription[];
}

export function createToolbox(setUps: readonly FamilySetUp[], hostTools: readonly Tool[]): Toolbox {
  const builtIn = setUps.flatMap(({ settings, tools }) => (settings.enabled ? tools() : []));
  const tools = new Map<string, Tool>();
  for (const tool of [...builtIn, readOutput, ...hostTools.map(defineTool)]) {
    if (tools.has(tool.name)) throw new Failure('invalid_tool', `Two tools are named ${tool.name}. Rename yours.`);
    tools.set(tool.name, tool);
  }
  const describe = remembering(describeTool);

  return {
    describe: () => structuredClone([...tools.values()].filter(({ unlisted }) => !unlisted).map(describe)),
    get(name) {
      const tool = tools.get(name);
      if (tool) return tool;
      const family = setUps.find((family) => family.tools().some((tool) => tool.name === name));
      if (!family)
        throw new Failure('unknown_tool', `No tool is named "${name}". ${didYouMean(name, [...tools.keys()])}`);
      const advice = `The user can turn it on with \`enabled = true\` under [${family.section}] in the config.`;
      throw new Failure('tool_disabled', `${name} is off. ${advice}`);
    },
  };
}
