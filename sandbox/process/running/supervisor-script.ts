export interface Supervision {
  /** A test that succeeds while any process of the command is left. */
  othersRemain: string;
  /** Runs before the command. */
  prelude?: string;
  /** Variables for the command alone. */
  assignments?: string;
}

/**
 * Wraps a command in a shell that reports on descriptor 3, and then stays for as long as anything that the command
 * left behind. If the runtime has died meanwhile, the first report fails and the command never starts.
 *
 * It first closes whatever else it inherited: a file or socket that the host has left open would lead past the fence.
 */
export function supervised(bash: string, argv: readonly string[], supervision: Supervision): string[] {
  const { othersRemain, prelude = '', assignments = '' } = supervision;
  const script = `
    exec 4>&2 2>/dev/null
    for open in /dev/fd/*; do case \${open##*/} in [0-4] | '*') ;; *) eval "exec \${open##*/}>&-" ;; esac; done
    ${prelude}
    echo started >&3 || exit
    (${assignments} exec "$@" 2>&4 3>&- 4>&-)
    code=$?
    echo "exited $code" >&3
    pause=0.02
    while ${othersRemain}; do command -p sleep $pause; echo lingering >&3; pause=0.25; done
    exit $code`;
  // With -p, no variable can make this shell read a file of commands.
  return [bash, '-p', '-c', script, 'supervisor', ...argv];
}
