export interface PdfText {
  /** The text of the first pages, in order. A damaged page has none, and a scanned one has an empty text. */
  pages: (string | undefined)[];
  pageCount: number;
}

export interface SearchHit {
  title: string;
  url: string;
  description: string;
}

export interface SearchPage {
  hits: SearchHit[];
  /** It is a bot check. */
  challenge: boolean;
  /** It says that nothing matches. */
  empty: boolean;
}

/** Handed to a tool that declares `net.request`. What comes from the web is parsed in workers, where it can stall nothing. */
export interface Documents {
  /** Reads a page of DuckDuckGo's results. */
  readSearchPage(html: string): Promise<SearchPage>;
  /** Stops after the page that makes `enough` characters. It fails with `pdf_encrypted` or `pdf_broken`. */
  readPdf(bytes: Uint8Array, enough: number): Promise<PdfText>;
}
