import * as z from 'zod';
import type { Capabilities } from '../../contract/capabilities.ts';
import { abridge } from '../../contract/characters.ts';
import { Failure } from '../../contract/failure.ts';
import type { Net } from '../../contract/network.ts';
import { appendPath } from '../../contract/web-settings.ts';
import { jsonOfBody } from '../reply-json.ts';
import { statusOf } from '../reply-text.ts';
import type { Settings } from './index.ts';
import type { Reading } from './reading.ts';

/** A field that is null or of another type is as good as missing. */
const maybe = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const words = maybe(z.string());
const metadata = z.object({ title: words, url: words, statusCode: maybe(z.number()) });
const envelope = z.object({
  success: z.boolean(),
  error: words,
  data: maybe(z.object({ markdown: words, metadata: maybe(metadata) })),
});

const leastText = 100;
/** Room for the JSON around the text, however small the limit on that is. */
const envelopeBytes = 1_000_000;

export const scrapeUrl = ({ firecrawl }: Settings) => appendPath(firecrawl.api_url, 'scrape').href;

/** Short data is whole as it is, and a page that leads elsewhere is for the guard to follow. */
export function isWanting({ kind, type, text, problem, leadsTo }: Reading): boolean {
  const isProse = kind === 'html' || kind === 'pdf' || (kind === 'text' && /^(?:text\/plain)?$/.test(type));
  return !leadsTo && (problem !== undefined || (isProse && text.trim().length < leastText));
}

interface Order {
  url: string;
  full: boolean;
  key: string | undefined;
  seconds: number;
  /** What we made of the URL ourselves. */
  own: Reading;
}

/** Firecrawl's reading of a page, or else our own with a note of why. */
export async function withFirecrawl(
  { net, signal }: Capabilities<'net.request'>,
  settings: Settings,
  order: Order,
): Promise<Reading> {
  try {
    return await scrape(net, settings, order);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof Failure)) throw error;
    const notes = [order.own.note, `Firecrawl could not help: ${error.message}`];
    return { ...order.own, note: notes.filter(Boolean).join('. ') };
  }
}

async function scrape(net: Net, settings: Settings, { url, full, key, seconds, own }: Order): Promise<Reading> {
  if (!key) throw failure(`${settings.firecrawl.api_key_env} is not set.`);
  if (seconds <= 0) throw failure('no time was left: see [web_fetch] timeout_secs.');
  const timeout = Math.max(1000, Math.round(seconds * 1000));
  const reply = await net.request({
    url: scrapeUrl(settings),
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify({ url, formats: ['markdown'], onlyMainContent: !full, timeout }),
    maxBytes: settings.max_response_size * 10 + envelopeBytes,
    seconds,
  });
  if (reply.cut) throw failure('its reply is too large.');
  const { success, error = 'not a scraped page.', data } = jsonOfBody(reply, envelope) ?? {};
  if (!success || reply.status !== 200) throw failure(`it answered ${statusOf(reply)}: ${abridge(error, 300)}`);

  const { title, url: landed = own.url, statusCode: status = 200 } = data?.metadata ?? {};
  const text = data?.markdown?.trim();
  if (status >= 400) throw failure(`the site answered it with ${status}.`);
  // The guard has judged only the hosts that we reached ourselves.
  if (![url, own.url].some((known) => hostOf(known) === hostOf(landed)))
    throw failure(`it was led to another site. Fetch ${abridge(landed, 500)} to read that.`);
  if (!text || (!own.problem && text.length <= own.text.trim().length)) throw failure('it found no more text.');
  const note = `Firecrawl answered, as a direct fetch gave ${own.status >= 300 ? `HTTP ${own.status}` : 'no usable text'}`;
  return { kind: 'html', url: landed, status, type: 'text/markdown', title, text, source: 'firecrawl', note };
}

const hostOf = (url: string) => URL.canParse(url) && new URL(url).hostname.replace(/^www\./, '');
const failure = (message: string) => new Failure('firecrawl_failed', message);
