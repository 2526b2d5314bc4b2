import type { Documents, SearchHit } from '../../contract/documents.ts';
import { Failure } from '../../contract/failure.ts';
import type { WebReply } from '../../contract/network.ts';

export interface Means {
  /** A GET of the provider's URL. No redirect is followed. */
  get(parameters: Record<string, string>, headers: Record<string, string>): Promise<WebReply>;
  documents: Documents;
}

export interface Provider {
  id: string;
  name: string;
  url: string;
  /** Whether `url` is from the config. */
  configured: boolean;
  /** An empty list means that nothing matches. Whatever leaves that in doubt is a failure. */
  search(query: string, means: Means): Promise<SearchHit[]>;
}

export const blocked = (cause: string) => new Failure('search_blocked', `Blocked: ${cause}.`);
export const broken = (cause: string) => new Failure('search_failed', `${cause}.`);

/** Quotes the words that a provider would take for a command, such as `!g`, which sends the search to another site. */
export const asText = (query: string) => query.replace(/(?<=^|\s)(?:[!:<\\][^\s"]+|\w+!)(?=\s|$)/g, '"$&"');
