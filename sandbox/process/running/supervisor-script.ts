export interface Supervision {
  /** A test that succeeds while any process of the command is left. */
  othersRemain: string;
  /** Runs before the command. */
  prelude?: string;
  /** Variables for the command alone. */
  assignments?: string;
  /** A program that the command's shell is run through. */
  wrapper?: readonly string[];
}

/** Whatever its variables and its stdin are, bash then reads no file of commands. */
const plain = ['--norc', '-p', '-c'];

const inBothCases = (name: string, value: string) => [`${name}=${value}`, `${name.toUpperCase()}=${value}`];

const proxyVariables = [
  ...['http_proxy', 'https_proxy', 'all_proxy'].flatMap((name) => inBothCases(name, '"$_proxy"')),
  // The session's own servers.
  ...inBothCases('no_proxy', 'localhost,127.0.0.1,::1,0.0.0.0'),
  'NODE_USE_ENV_PROXY=1',
  // Git would first try without the pass.
  'GIT_HTTP_PROXY_AUTHMETHOD=basic',
];

/**
 * The command's own shell. Its folder, its proxy and its text come on stdin, which `ps` does not show, which has no
 * limit on length, and which is then closed.
 */
const commandScript = [
  'set +p',
  `IFS= read -rd '' _folder && IFS= read -rd '' _proxy && IFS= read -rd '' _command && cd -- "$_folder" && echo started >&3 || exit`,
  `[ -z "$_proxy" ] || export ${proxyVariables.join(' ')}`,
  'unset _folder _proxy OLDPWD',
  'exec </dev/null 3>&-',
  'eval -- "$_command"',
].join('; ');

/**
 * A shell that reports on descriptor 3, runs one command, and then stays for as long as anything that the command left
 * behind. If the runtime has died meanwhile, a report fails and the command never starts.
 *
 * It first closes whatever else it inherited: a file or socket that the host has left open would lead past the fence.
 */
export function supervisor(bash: string, supervision: Supervision): string[] {
  const { othersRemain, prelude = '', assignments = '', wrapper = [] } = supervision;
  const script = `
    exec 4>&2 2>/dev/null
    echo ready >&3 || exit
    for open in /dev/fd/*; do case \${open##*/} in [0-4] | '*') ;; *) eval "exec \${open##*/}>&-" ;; esac; done
    ${prelude}
    (${assignments} exec "$@" 2>&4 4>&-)
    code=$?
    echo "exited $code" >&3
    pause=0.02
    while ${othersRemain}; do command -p sleep $pause; echo lingering >&3; pause=0.25; done
    exit $code`;
  return [bash, ...plain, script, 'supervisor', ...wrapper, bash, ...plain, commandScript, 'bash'];
}
