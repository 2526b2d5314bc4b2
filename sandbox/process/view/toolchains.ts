import { basename, dirname, join } from 'node:path';
import { isWithin } from '../../../src/policy/path-glob.ts';
import { entriesOf, realOf, statsOf } from '../protection/raw-path.ts';

/** Version managers and distributions whose whole folder is the installation. */
const managers = [
  '.nvm',
  '.fnm',
  '.nodenv',
  '.volta',
  '.pyenv',
  '.rbenv',
  '.rvm',
  '.asdf',
  '.sdkman',
  '.ghcup',
  '.linuxbrew',
  '.local/share/fnm',
  '.local/share/mise',
  '.local/share/pnpm',
  'anaconda3',
  'miniconda3',
  'miniforge3',
];

/** What a `bin` folder's programs need from beside it. The rest may be a project or the user's data. */
const besideBin = ['lib', 'lib64', 'libexec', 'include', 'pyvenv.cfg'];

/** Never on PATH, but a project's virtual environment links to it. */
const uvPythons = '.local/share/uv/python';

/** Variables that name an installation outright. */
export const installationVariables = ['RUSTUP_HOME', 'PYENV_ROOT', 'RBENV_ROOT', 'JAVA_HOME', 'GOROOT', 'CONDA_PREFIX'];

/** The real paths that the programs in these folders need in order to run. They may overlap. */
export function toolchainsOf(folders: readonly string[], userHome: string, env: NodeJS.ProcessEnv): string[] {
  function installationOf(folder: string): string[] {
    const manager = managers.find((name) => `${folder}/`.includes(`/${name}/`));
    if (manager) return [folder.slice(0, `${folder}/`.indexOf(`/${manager}/`) + manager.length + 1)];
    const prefix = dirname(folder);
    if (basename(folder) !== 'bin' || prefix === userHome) return [folder];
    const rustup = statsOf(join(folder, 'rustup')) ? [join(userHome, '.rustup')] : [];
    return [folder, ...besideBin.map((name) => join(prefix, name)), ...rustup];
  }

  // pipx, uv and npm fill a `bin` folder with links to where the programs are.
  function linkedFrom(folder: string, depth: number): string[] {
    const targets = linksIn(folder).filter((target) => dirname(target) !== folder && statsOf(target)?.isFile());
    const bins = new Set(targets.map((target) => dirname(target)).filter((parent) => basename(parent) === 'bin'));
    const further = depth > 1 ? [...bins].filter((bin) => isWithin(userHome, bin)) : [];
    return [...targets, ...[...bins].flatMap(installationOf), ...further.flatMap((bin) => linkedFrom(bin, depth - 1))];
  }

  const needed = folders.flatMap((folder) => [...installationOf(folder), ...linkedFrom(folder, 2)]);
  const named = installationVariables.flatMap((name) => env[name] || []);
  return [...new Set([...needed, ...named, join(userHome, uvPythons)])].flatMap((path) => realOf(path) ?? []);
}

function linksIn(folder: string): string[] {
  try {
    return entriesOf(folder).flatMap(({ name, type }) => (type === 'link' && realOf(join(folder, name))) || []);
  } catch {
    return [];
  }
}
