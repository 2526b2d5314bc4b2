const external = 'If Toolwarden runs in a container that is the fence, set [shell] sandbox = "external".';

/** Why no sandbox can start, and how to get one. */
export function adviceFor(problem: string, platform: NodeJS.Platform = process.platform): string {
  return `${problem.replace(/\.$/, '')}. ${remedyFor(problem, platform)} ${external}`;
}

function remedyFor(problem: string, platform: NodeJS.Platform): string {
  if (platform === 'darwin') return 'Seatbelt cannot start inside another sandbox: run Toolwarden outside that one.';
  if (platform !== 'linux') return 'The sandbox needs Linux or macOS. On Windows, run Toolwarden in WSL 2.';
  if (/not installed|unknown option/i.test(problem)) {
    return 'Install bubblewrap 0.10 or later, and util-linux: for example, `sudo apt install bubblewrap util-linux`.';
  }
  return (
    'Bubblewrap needs user namespaces: see the sysctls user.max_user_namespaces, kernel.unprivileged_userns_clone ' +
    'and kernel.apparmor_restrict_unprivileged_userns.'
  );
}
