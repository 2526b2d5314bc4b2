import * as z from 'zod';
import { abridge } from '../../contract/characters.ts';
import type { SearchHit } from '../../contract/documents.ts';
import { Failure } from '../../contract/failure.ts';
import { isListed, isWebUrl, targetOf } from '../../contract/hosts.ts';
import type { Net } from '../../contract/network.ts';
import { defineTool } from '../../contract/tool.ts';
import { brave } from './brave.ts';
import { duckduckgo } from './duckduckgo.ts';
import type { Settings } from './index.ts';
import type { Means, Provider } from './provider.ts';
import { searxng } from './searxng.ts';

const maxBytes = 2_000_000;

export function webSearch(settings: Settings) {
  const providers = inOrder(settings);
  return defineTool({
    name: 'web_search_tool',
    description: 'Search the web. Gives titles, URLs and descriptions.',
    input: z.strictObject({ query: z.string().trim().min(1).max(400) }),
    effects: () =>
      providers.map(({ url, configured }, index) => ({
        kind: 'net.request' as const,
        url,
        method: 'GET',
        section: 'web_search',
        ...(configured && { endpoint: true as const }),
        ...(index > 0 && { fallback: true as const }),
      })),
    timeout: () => settings.timeout_secs,
    async run({ query }, { net, documents, signal }) {
      const failures: { name: string; failure: Failure }[] = [];
      const told = () => failures.map(({ name, failure }) => `${name}: ${failure.message}`);
      for (const provider of providers) {
        // One that stalls must leave time for the rest.
        const seconds = provider === providers.at(-1) ? undefined : settings.timeout_secs / providers.length;
        try {
          const hits = await provider.search(query, { get: getter(net, provider, seconds), documents });
          const results = tidy(hits, settings);
          const heading = `${results.length > 0 ? 'Results' : 'No results'} from ${provider.name}.`;
          const text = [[...told(), heading].join('\n'), ...results.map(describeHit)].join('\n\n');
          return { text, data: { provider: provider.id, results } };
        } catch (failure) {
          if (!(failure instanceof Failure) || signal.aborted) throw failure;
          if (failure.details.status === 'denied' && failures.length === 0) throw failure;
          failures.push({ name: provider.name, failure });
        }
      }
      const code = failures.some(({ failure }) => failure.code === 'search_blocked')
        ? 'search_blocked'
        : 'search_failed';
      const advice = 'Try later, or ask the user to set up another provider under [web_search].';
      throw new Failure(code, ['The search could not be made.', ...told(), advice].join('\n'));
    },
  });
}

function inOrder(settings: Settings): Provider[] {
  const { brave_api_key, searxng_instance_url } = settings;
  const ready = [
    brave_api_key && brave(settings),
    searxng_instance_url && searxng(searxng_instance_url),
    duckduckgo(settings),
  ];
  const all = ready.flatMap((provider) => provider || []);
  const isChosen = ({ id }: Provider) => id === settings.provider;
  return [...all.filter(isChosen), ...all.filter((provider) => settings.fallback && !isChosen(provider))];
}

function getter(net: Net, provider: Provider, seconds: number | undefined): Means['get'] {
  return (parameters, headers) => {
    const url = new URL(provider.url);
    for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
    return net.request({ url: url.href, headers, maxBytes, seconds });
  };
}

/** One line for each field, so that a page's own text cannot pass for another result. */
function tidy(hits: SearchHit[], { blocked_domains, max_results }: Settings): SearchHit[] {
  const line = (text: string, length: number) => abridge(text.replace(/\s+/g, ' ').trim(), length);
  const usable = hits.filter(({ url }) => isWebUrl(url) && !isListed(blocked_domains, targetOf(new URL(url))));
  const lines = usable.map(({ title, url, description }) => ({
    title: line(title, 200),
    url: url.trim().replace(/\s/g, encodeURIComponent),
    description: line(description, 600),
  }));
  return lines.filter(({ url }, index) => lines.findIndex((hit) => hit.url === url) === index).slice(0, max_results);
}

const describeHit = ({ title, url, description }: SearchHit, index: number) =>
  [`${index + 1}. ${title}`, url, description].filter(Boolean).join('\n');
