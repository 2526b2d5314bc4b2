import { stringify } from 'smol-toml';
import { outline, type Section } from '../runtime/config/outline.ts';

const preamble = `# Toolwarden's config. Each setting is shown with its default: take away the "# " before it to change it.
# Any text value may be an encrypted one from "toolwarden secret".`;

const examples = `## Rules match on any of tool, path, host and command. The strictest matching rule wins.
# [[rules]]
# command = "npm test"
# decision = "allow"

# [[rules]]
# command = "git push"
# decision = "deny"
# reason = "Releases go through CI."

## A denied path is also hidden from searches, listings and the shell.
# [[rules]]
# path = "private/**"
# decision = "deny"

## A secret is masked in results, prompts and the journal. Give it a value, or the variable that holds it.
# [secrets.GITHUB]
# env = "GITHUB_TOKEN"`;

/** Made from the schema, so that it names every setting. As written, it changes nothing. */
export function starterConfig(): string {
  const sections = outline().filter(({ single }) => single);
  return `${[preamble, ...sections.map(sectionText), examples].join('\n\n')}\n`;
}

function sectionText({ header, settings }: Section): string {
  const lines = settings.flatMap(({ key, schema }) => [
    ...(schema.description ? [`## ${schema.description.replace(/\.$/, '')}.`] : []),
    `# ${stringify({ [key]: schema.default ?? '' }).trim()}`,
  ]);
  return [header, ...lines].join('\n');
}
