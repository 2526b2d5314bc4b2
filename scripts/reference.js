// Writes docs/tools.md and docs/config.md from the schemas, and the charts in docs/architecture.md from the machines.
import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { redrawCharts } from './statechart.js';

const root = new URL('..', import.meta.url);
const notice = '<!-- Made by `npm run reference`. To change it, edit the schemas or scripts/reference.js. -->';

const aboutTools = `# Tools

\`*\` marks a required parameter. The class is that of a tool's usual effects, and one input can be judged more strictly.
\`toolwarden tools\` lists what your config enables, with its cost in tokens.`;

const aboutConfig = `# Config

The config is TOML, and optional. It is read from \`<home>/config.toml\`, or from the file that \`--config\` names, and never
from the workspace. \`toolwarden init\` writes a commented one. The library also takes an object of the same shape.

- An unknown section or key, or a bad value, stops the start with the file, the line and the nearest valid name.
- \`~\` stands for your home folder in paths.
- The file is UTF-8, or UTF-16 with a byte order mark. Either kind of line end will do.
- Any text value may be encrypted: \`toolwarden secret\` prints \`enc2:\` and then, in hex, a 12-byte nonce, the ciphertext
  and the tag of ChaCha20-Poly1305 under \`<home>/.secret_key\`. Its clear text is masked like any other secret.`;

const sectionNotes = {
  autonomy:
    '`readonly`, `normal` and `yolo` also name `read_only`, `supervised` and `full`. `--autonomy` replaces `level`.',
  rules: `A rule applies where all that it names matches. One that could never match stops the start: a URL as \`host\`, a \`*\` or an
operator in \`command\`, a misspelt built-in tool, or an \`allow\` that joins \`host\` with \`path\` or \`command\`.

\`\`\`toml
[[rules]]
command = "git push"
decision = "deny"
reason = "Releases go through CI."
\`\`\``,
  secrets: `A secret is masked in results, approval requests and the journal. Give it either \`value\` or \`env\`.
Under \`[secrets]\`, \`NAME = "enc2:…"\` is short for a table with that \`value\`.`,
};

const toolNotes = {
  calculator: `Arithmetic is decimal: 0.1 + 0.2 is 0.3. The text is the bare result, and \`data.result\` holds it too.

| Topic | Behaviour |
|---|---|
| \`data.result\` | A number. Where no JSON number holds an exact result, as with 25!, it is a string of the digits. For \`mode\` it is a list of every tie. |
| Precision | Roots, logarithms, exponentials and fractions of over 40 digits are rounded to the nearest JSON number. |
| \`round\` | Halves go away from zero. Negative \`decimals\` round to tens, hundreds and so on. |
| \`modulo\` | Has the sign of \`a\`. |
| \`percentage_change\` | (b − a) / abs(a) × 100. |
| \`percentile\` | Interpolates linearly, as NumPy and spreadsheets do. |
| Errors | \`math_error\` for what has no real answer or is beyond ±1.8e308; \`invalid_input\` for a missing operand or an empty list. |`,
};

/** Within code, a backslash would show unless it is before a bar. */
const escapeCell = (cell) => cell.replace(cell.startsWith('`') ? /\|/g : /[|*<]/g, '\\$&');

/** Node 20 cannot import TypeScript. */
async function importSources(...paths) {
  const contents = paths.map((path) => `export * from './src/${path}';`).join('\n');
  const stdin = { contents, resolveDir: fileURLToPath(root) };
  const { outputFiles } = await build({ stdin, bundle: true, format: 'esm', platform: 'node', write: false });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`);
}

export async function referencePages() {
  const { setUpFamilies, readOutput, describeTool, outline, settingsOf, typeOf } = await importSources(
    'tools/families.ts',
    'tools/output/read-output.ts',
    'runtime/describe-tool.ts',
    'runtime/config/outline.ts',
  );

  function table(heading, settings) {
    const rows = settings.map(({ key, schema, required }) => [
      `\`${key}\`${required ? '*' : ''}`,
      typeOf(schema),
      schema.default === undefined ? '' : `\`${JSON.stringify(schema.default)}\``,
      schema.description?.replace(/\.$/, '') ?? '',
    ]);
    const line = (cells) => `| ${cells.map(escapeCell).join(' | ')} |`;
    return (
      rows.length > 0 &&
      [line([heading, 'Type', 'Default', 'Meaning']), '|---|---|---|---|', ...rows.map(line)].join('\n')
    );
  }

  function toolBlocks(tool) {
    const { name, description, inputSchema, class: effectClass } = describeTool(tool);
    return [
      `### \`${name}\` (${effectClass})`,
      description,
      table('Parameter', settingsOf(inputSchema)),
      toolNotes[name],
    ];
  }

  const sectionBlocks = ({ name, header, settings }) => [
    `## \`${header}\``,
    table('Key', settings),
    sectionNotes[name],
  ];
  const page = (...blocks) => `${[notice, ...blocks].flat(Infinity).filter(Boolean).join('\n\n')}\n`;
  const machines = await importSources(
    '../machines/chart.ts',
    '../machines/call.ts',
    '../machines/supervisor.ts',
    '../machines/worker.ts',
  );
  return {
    'docs/architecture.md': redrawCharts(readFileSync(new URL('docs/architecture.md', root), 'utf8'), machines),
    'docs/tools.md': page(
      aboutTools,
      setUpFamilies().map(({ section, tools }) => [
        `## Turned on by \`[${section}] enabled\``,
        tools().map(toolBlocks),
      ]),
      ['## Always on', toolBlocks(readOutput)],
    ),
    'docs/config.md': page(aboutConfig, outline().map(sectionBlocks)),
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of Object.entries(await referencePages())) writeFileSync(new URL(path, root), text);
}
