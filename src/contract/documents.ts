export interface PageText {
  title: string;
  markdown: string;
  /** The absolute URL that a meta refresh leads to. */
  refresh?: string;
  /** What the server has sent in place of the page. */
  obstacle?: 'bot_check' | 'needs_javascript';
}

/** In the order in which they are looked for. */
export const textBrowsers = ['lynx', 'links', 'w3m'] as const;
export type TextBrowser = (typeof textBrowsers)[number];

export interface LaidOutPage {
  title: string;
  text: string;
  /** The absolute URLs of the links, which the text numbers from `[1]`. */
  links: string[];
  browser: TextBrowser;
}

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
  /** Starts the worker for one of these, so that it is ready when the download ends. */
  expectPage(use: 'readPage' | 'layOut'): void;
  /** HTML as Markdown: its main content, or with `full` all of it. */
  readPage(html: string, options: { url: string; full?: boolean }): Promise<PageText>;
  /** HTML as a text browser shows it. It fails with `not_installed` or `browser_failed`. */
  layOut(html: string, options: { url: string; browser?: TextBrowser }): Promise<LaidOutPage>;
  /** Reads a page of DuckDuckGo's results. */
  readSearchPage(html: string): Promise<SearchPage>;
  /** Stops after the page that makes `enough` characters. It fails with `pdf_encrypted` or `pdf_broken`. */
  readPdf(bytes: Uint8Array, enough: number): Promise<PdfText>;
}
