/** Handed to a tool that declares `desktop.open`. */
export interface Desktop {
  /**
   * Shows a declared URL in the person's own browser, and does not wait for that to close. It fails with
   * `host_refused` (a denial), `dns_failed` or `open_failed`.
   */
  open(url: string): Promise<void>;
}

export interface Errand {
  args: string[];
  /** Beside the few variables that every program needs. */
  env: Record<string, string>;
  input: string;
}

export interface Delegated {
  exitCode: number;
  stdout: string;
  stderr: string;
}

/** Handed to a tool that declares `desktop.delegate`. */
export interface Delegate {
  /** Runs the declared program. Whatever it has started is killed when it ends, or the call is aborted. */
  run(errand: Errand): Promise<Delegated>;
}
