import { existsSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import ipaddr from 'ipaddr.js';
import { expect, test } from 'vitest';
import { readTarget } from '../../src/contract/hosts.ts';
import { reachOf } from '../../src/policy/address.ts';
import { refuseHost } from '../../src/policy/host-fence.ts';

/* These judge strings. Nothing here is ever connected to. */

const registries = new URL('../../../shared/data/iana/', import.meta.url);

/** Each block with IANA's word on whether it is globally reachable, the narrowest first. */
function blocks() {
  const csv = [4, 6].map((version) =>
    readFileSync(new URL(`iana-ipv${version}-special-registry-1.csv`, registries), 'utf8'),
  );
  const unquoted = csv.join('\n').replace(/"((?:[^"]|"")*)"/g, (_, field) => field.replace(/[,\r\n]/g, ' '));
  return unquoted
    .split(/\r?\n/)
    .map((line) => line.split(','))
    .flatMap((fields) =>
      (fields[0].match(/[\da-f.:]+\/\d+/g) ?? []).map((block) => [
        ipaddr.parseCIDR(block),
        fields[8].startsWith('True'),
      ]),
    )
    .sort(([[, one]], [[, other]]) => other - one);
}

test.skipIf(!existsSync(registries))("every special-purpose block is judged as IANA's registries have it", () => {
  const all = blocks();
  expect(all.length).toBeGreaterThan(45);
  for (const [[base, bits]] of all) {
    const cidr = `${base}/${bits}`;
    const family = base.kind() === 'ipv4' ? ipaddr.IPv4 : ipaddr.IPv6;
    for (const address of [family.networkAddressFromCIDR(cidr), family.broadcastAddressFromCIDR(cidr)]) {
      const [, isGlobal] = all.find(([range]) => range[0].kind() === address.kind() && address.match(range));
      // The ends of the NAT64 block wrap 0.0.0.0 and 255.255.255.255.
      const expected = isGlobal && cidr !== '64:ff9b::/96';
      expect([String(address), reachOf(String(address)) === 'public']).toEqual([String(address), expected]);
    }
  }
});

test.each([
  ['public', ['8.8.8.8', '2606:4700::1', '64:ff9b::808:808', '2002:808:808::1', 'example.com', 'local.example.com']],
  [
    'private',
    ['224.0.0.1', 'ff02::1', '::8.8.8.8', 'LOCALHOST.', 'a.localhost', 'printer.local', 'db.internal', 'intranet'],
  ],
  ['private', ['127.1', '0x7f.1', '0177.0.0.1', '2130706433', '①②⑦.0.0.1', '0', '[::]', '[0:0:0:0:0:ffff:127.0.0.1]']],
  ['link_local', ['169.254.1.1', 'fe80::1', '::ffff:169.254.1.1', '64:ff9b::a9fe:101', '2002:a9fe:101::']],
])('these are %s, however they are spelt: %j', (reach, hosts) => {
  expect(hosts.map((host) => reachOf(readTarget(host).host))).toEqual(hosts.map(() => reach));
});

test('no spelling or wrapping makes a private IPv4 address public', () => {
  const first = fc.constantFrom([10], [127], [192, 168], [169, 254], [100, 64], [172, 31], [224]);
  fc.assert(
    fc.property(first, fc.uint8Array({ minLength: 4, maxLength: 4 }), (start, rest) => {
      const bytes = Buffer.from([...start, ...rest].slice(0, 4));
      const [dotted, pair] = [bytes.join('.'), bytes.toString('hex').replace(/..../, '$&:')];
      const octal = [...bytes].map((byte) => `0${byte.toString(8)}`).join('.');
      const forms = [dotted, octal, `${bytes.readUInt32BE()}`, `0x${bytes.toString('hex')}`, `${dotted}.`];
      for (const form of [...forms, `::ffff:${dotted}`, `::${dotted}`, `64:ff9b::${pair}`, `2002:${pair}::1`]) {
        expect(reachOf(readTarget(form).host), form).not.toBe('public');
      }
    }),
  );
});

test.each([
  [{ allowed_domains: [] }, 'example.com', 'allowed_domains'],
  [{ allowed_domains: ['example.com'] }, 'a.b.example.com', undefined],
  [{ allowed_domains: ['*.example.com'] }, 'example.com', undefined],
  [{ allowed_domains: ['example.com'] }, 'badexample.com', 'allowed_domains'],
  [{ allowed_domains: ['10.0.0.5'] }, '10.0.0.5', 'allowed_private_hosts'],
  [{ allowed_domains: [], allowed_private_hosts: ['10.0.0.5:8080'] }, '10.0.0.5:8080', undefined],
  [{ allowed_private_hosts: ['10.0.0.5:8080'] }, '10.0.0.5:22', 'allowed_private_hosts'],
  [{ allowed_private_hosts: ['fd00::1'] }, '[fd00:0::1]:443', undefined],
  [{ allowed_private_hosts: ['nas.local'], blocked_domains: ['local'] }, 'nas.local', 'blocked_domains'],
  [{ allow_private_hosts: true }, '10.0.0.5', undefined],
  [{ allow_private_hosts: true, allowed_domains: ['example.com'] }, '10.0.0.5', 'allowed_domains'],
  [{ allow_private_hosts: true }, '169.254.1.1', 'allowed_private_hosts'],
])('with %j, the refusal of %s names %s', (given, host, setting) => {
  const lists = { allowed_domains: ['*'], blocked_domains: [], allowed_private_hosts: [], ...given };
  const refusal = refuseHost({ port: 443, ...readTarget(host) }, { section: 'web', lists });
  expect(refusal?.match(/\[web\] (\w+)/)[1]).toBe(setting);
});
