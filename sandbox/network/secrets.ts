import { Failure } from '../../src/contract/failure.ts';
import { fillSecrets } from '../../src/contract/network.ts';

interface Message {
  headers: Record<string, string>;
  body?: string;
}

/** Puts in the secrets that the effect names. The policy has checked that its host may have them. */
export function withSecrets(
  message: Message,
  { secrets }: { secrets?: string[] },
  values: ReadonlyMap<string, string>,
): Message {
  if (!secrets?.length) return message;
  function secret(name: string): string {
    const value = secrets?.includes(name) && values.get(name);
    if (value) return value;
    throw new Failure(
      'missing_secret',
      `The secret ${name} has no value here. Ask the user to check [secrets.${name}].`,
    );
  }
  const quote = quotingFor(message.headers['content-type'] ?? '');
  return {
    headers: Object.fromEntries(
      Object.entries(message.headers).map(([name, value]) => [name, fillSecrets(value, secret)]),
    ),
    body: message.body && fillSecrets(message.body, (name) => quote(secret(name))),
  };
}

function quotingFor(contentType: string): (value: string) => string {
  if (/json/i.test(contentType)) return (value) => JSON.stringify(value).slice(1, -1);
  return /x-www-form-urlencoded/i.test(contentType) ? encodeURIComponent : String;
}
