/** Handed to a tool that declares `shell.run`. */
export interface Shell {
  run(command: string): Promise<unknown>;
}

/** Handed to a tool that declares `shell.processes`. */
export interface Processes {
  list(): Promise<unknown>;
}
