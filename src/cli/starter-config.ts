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

const registries = [
  ...['registry.npmjs.org', 'registry.yarnpkg.com', 'pypi.org', 'files.pythonhosted.org', 'crates.io'],
  ...['proxy.golang.org', 'sum.golang.org', 'rubygems.org'],
];

/** Offered beside a default that few would keep. */
const offers: Record<string, string> = {
  'shell.allowed_domains': `## For the common package registries, use this line instead:\n## ${toml('allowed_domains', registries)}`,
};

/** Made from the schema, so that it names every setting. As written, it changes nothing. */
export function starterConfig(): string {
  const sections = outline().filter(({ single }) => single);
  return `${[preamble, ...sections.map(table), examples].join('\n\n')}\n`;
}

function table({ name, header, settings }: Section): string {
  const lines = settings.flatMap(({ key, schema }) => [
    ...(schema.description ? [`## ${schema.description.replace(/\.$/, '')}.`] : []),
    // One that has no default needs a value before it is valid.
    `${schema.default === undefined ? '##' : '#'} ${toml(key, schema.default ?? '')}`,
    ...[offers[`${name}.${key}`] ?? []].flat(),
  ]);
  return [header, ...lines].join('\n');
}

function toml(key: string, value: unknown): string {
  return stringify({ [key]: value }).trim();
}
