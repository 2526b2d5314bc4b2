import { readFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Fence } from '../../../src/policy/fence.ts';
import type { HostPrograms } from '../host-programs.ts';
import { formatConfig, settingsOf } from '../protection/git-config.ts';

/** The user's own config may hold tokens, and names helpers and signing keys that are out of a command's reach. */
const carried =
  '^((user|author|committer)\\.(name|email)|init\\.defaultbranch|core\\.(autocrlf|eol|excludesfile)|pull\\.(rebase|ff))$';

/** The files for a private home that make git commit as the user does, and ignore what the user ignores. */
export async function gitIdentity(
  fence: Fence,
  programs: HostPrograms,
  env: NodeJS.ProcessEnv,
): Promise<Record<string, string>> {
  const { userHome, workspace } = fence.bounds;
  const { XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } = env;
  // From the workspace, since `includeIf` can give each folder an identity of its own.
  const options = { cwd: workspace, env: { HOME: userHome, XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL } };
  const args = ['config', '--global', '--includes', '--null', '--get-regexp', carried];
  const settings = await programs.output('git', args, options).then(settingsOf, () => []);

  const excludes = settings.findLast(({ key }) => key === 'core.excludesfile')?.value.replace(/^~\//, '');
  const ignoreFile = resolve(userHome, excludes ?? join(XDG_CONFIG_HOME || '.config', 'git/ignore'));
  const isCommandsOwn = fence.roots.some((root) => ignoreFile.startsWith(`${root}/`));
  return {
    '.gitconfig': formatConfig(settings.filter(({ key }) => key !== 'core.excludesfile')),
    '.config/git/ignore': isCommandsOwn ? '' : await readFile(ignoreFile, 'utf8').catch(() => ''),
  };
}
