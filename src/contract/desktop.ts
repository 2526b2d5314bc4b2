/** Handed to a tool that declares `desktop.open`. */
export interface Desktop {
  /**
   * Shows a declared URL in the person's own browser, and does not wait for that to close. It fails with
   * `host_refused` (a denial), `dns_failed` or `open_failed`.
   */
  open(url: string): Promise<void>;
}
