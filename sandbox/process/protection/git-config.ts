import type { HostPrograms } from '../host-programs.ts';

/** `key` is as git lists it: section and name in lower case, with any subsection between them. */
export interface Setting {
  key: string;
  value: string;
}

/** Git gains keys that run programs, so the harmless ones are listed and all others are doubted. */
const harmlessKeys = [
  /^core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks)$/,
  /^core\.(autocrlf|safecrlf|eol|quotepath|longpaths|abbrev|whitespace|compression|commentchar|untrackedcache)$/,
  /^core\.(sparsecheckout|sparsecheckoutcone|sharedrepository|preloadindex|commitgraph|multipackindex)$/,
  /^extensions\.(objectformat|refstorage|worktreeconfig|partialclone|relativeworktrees)$/,
  /^(user|author|committer)\.(name|email|signingkey|useconfigonly)$/,
  /^(advice|color|column|feature|fetch|i18n|index|init|log|pack|push|rebase|rerere|status)\.(?!templatedir|instructionformat)[^.]+$/,
  /^(commit|tag)\.(gpgsign|verbose|sort)$/,
  /^pull\.(rebase|ff)$/,
  /^merge\.(ff|conflictstyle|renames|log)$/,
  /^diff\.(algorithm|renames|colormoved|context|noprefix|mnemonicprefix)$/,
  /^(gc|maintenance)\.(auto|autodetach)$/,
  /^receive\.(denycurrentbranch|denynonfastforwards|denydeletes)$/,
  /^lfs\.repositoryformatversion$/,
  /^branch\.(.+\.(merge|rebase|description)|autosetupmerge|autosetuprebase|sort)$/,
  /^remote\..+\.(fetch|push|mirror|tagopt|prune|promisor|partialclonefilter)$/,
  /^submodule\.(.+\.)?(active|branch|ignore|shallow|recurse)$/,
];
const addressKey = /^(remote\..+\.(url|pushurl)|submodule\..+\.url|branch\..+\.(remote|pushremote))$/;

/** `name::address` and unknown schemes name a helper program; a leading dash would be an option to ssh. */
const helperAddress = /^(-|[\w+.-]*::|(?!(https?|ssh|git|file):)[\w+.-]+:\/\/)/;

export function runsNothing({ key, value }: Setting): boolean {
  if (addressKey.test(key)) return !helperAddress.test(value);
  // Options such as `-c` and `--exec` make an alias run a program as surely as `!` does.
  if (key.startsWith('alias.')) return /^[a-z][a-z-]*$/.test(value);
  return harmlessKeys.some((pattern) => pattern.test(key));
}

/** Git's own parser decides what a config says. Nothing if it cannot be parsed. */
export async function parseConfig(text: string, programs: HostPrograms): Promise<Setting[] | undefined> {
  const args = ['config', '--file', '-', '--no-includes', '--null', '--list'];
  return programs.output('git', args, { input: text }).then(settingsOf, () => undefined);
}

/** From the output of `git config --null`. */
export function settingsOf(listing: string): Setting[] {
  return listing
    .split('\0')
    .slice(0, -1)
    .map((entry) => {
      const [key = '', ...lines] = entry.split('\n');
      return { key, value: lines.length > 0 ? lines.join('\n') : 'true' };
    });
}

export function formatConfig(settings: readonly Setting[]): string {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  let text = '';
  let current: string | undefined;
  for (const { key, value } of settings) {
    const [section, ...middle] = key.split('.');
    const name = middle.pop();
    const heading = middle.length > 0 ? `${section} ${quoted(middle.join('.'))}` : section;
    if (heading !== current) text += `[${heading}]\n`;
    current = heading;
    text += `\t${name} = ${/^[\w./-]+$/.test(value) ? value : quoted(value)}\n`;
  }
  return text;
}
