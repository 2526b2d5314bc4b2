/** Handed to a tool that declares `files.read`. */
export interface FileReader {
  list(path: string): Promise<unknown>;
}

/** Handed to a tool that declares `files.write`. */
export interface FileWriter {
  write(path: string, content: string): Promise<unknown>;
}
