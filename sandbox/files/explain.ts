import { codeOf, Failure } from '../../src/contract/failure.ts';

const noSpace = ['no_space', 'could not be written: the disk is full. Nothing was changed. Free some space.'] as const;
const noAccess = ['permission_denied', 'is closed to this user by its permissions. Ask the user about it.'] as const;

const causes = {
  ENOENT: ['not_found', 'does not exist. List its folder, or search for it by name.'],
  EEXIST: ['already_exists', 'exists already. Edit it, or use mode "overwrite".'],
  EISDIR: ['not_a_file', 'is a folder. List it, or name a file in it.'],
  ENXIO: ['not_a_file', 'is a pipe, socket or device. Only regular files can be read and written.'],
  ENOTDIR: ['not_a_folder', 'uses a file as a folder. Check each part of the path.'],
  ELOOP: ['path_changed', 'was moved or replaced by a link after it was checked. Make the call again.'],
  ESTALE: ['file_changed', 'was changed by another program meanwhile, so it was left alone. Read it and try again.'],
  ENAMETOOLONG: ['invalid_path', 'is too long a name for the file system. Use a shorter one.'],
  EROFS: ['permission_denied', 'is on a read-only file system. Write somewhere else.'],
  EACCES: noAccess,
  EPERM: noAccess,
  ENOSPC: noSpace,
  EDQUOT: noSpace,
} as const;

/** For a cause that we find ourselves, so that it is worded like the same one from the system. */
export function fault(code: keyof typeof causes): Error {
  return Object.assign(new Error(code), { code });
}

/** Turns a system error, whose message may name a descriptor, into a failure that names the path as it was asked for. */
export async function explaining<T>(name: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const code = codeOf(error);
    if (error instanceof Failure || code === undefined) throw error;
    if (Object.hasOwn(causes, code)) {
      const [ours, wording] = causes[code as keyof typeof causes];
      throw new Failure(ours, `${name} ${wording}`, { cause: error });
    }
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new Failure('io_error', `${name} gave the system error ${code}. Try again, or tell the user.`, {
      cause: error,
    });
  }
}

/** Gives nothing where the work fails because something does not exist. */
export function unlessMissing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}
