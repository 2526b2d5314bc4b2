import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { scratch, writeFiles } from '../support/folders.js';
import { certificateFor, serve } from '../support/web.js';
import { openOnline } from './open-online.js';
import { git, makeRepository } from './open-shell.js';

/** Two HTTPS hosts with the same content, of which one is listed. The workspace has their certificate. */
async function openTwoHosts(reply) {
  const tls = certificateFor('listed.example.com', 'other.example.com');
  const [listed, other] = [await serve(reply, { tls }), await serve(reply, { tls })];
  const hosts = { 'listed.example.com': listed, 'other.example.com': other };
  const shell = await openOnline(hosts, undefined, { files: { 'ca.pem': String(tls.cert), 'package.json': '{}' } });
  async function expectRefused(command) {
    const outcome = await shell.run(command);
    expect(outcome).toMatchObject({
      status: 'failed',
      text: expect.stringContaining('network: ["other.example.com"]'),
    });
    expect(other.seen.connections).toBe(0);
  }
  return { ...shell, expectRefused };
}

test('npm installs from a listed registry and from no other', async () => {
  const folder = scratch();
  const manifest = { name: 'shop-sign', version: '1.0.0' };
  writeFiles(folder, { 'package/package.json': JSON.stringify(manifest), 'package/index.js': 'console.log("open")' });
  const tarball = execFileSync('tar', ['-cz', 'package'], { cwd: folder });
  const { ok, expectRefused } = await openTwoHosts(({ url, headers }, response) => {
    const versions = { '1.0.0': { ...manifest, dist: { tarball: `https://${headers.host}/sign.tgz` } } };
    response.end(
      url.endsWith('.tgz') ? tarball : JSON.stringify({ ...manifest, 'dist-tags': { latest: '1.0.0' }, versions }),
    );
  });
  const install = (host) =>
    `npm install shop-sign --registry https://${host}.example.com --cafile ca.pem --no-audit --no-fund --no-update-notifier --fetch-retries 0`;
  await expectRefused(install('other'));
  await ok(install('listed'));
  expect(await ok(`node -e 'require("shop-sign")'`)).toBe('open');
});

test('git clones and fetches from a listed server and from no other', async () => {
  const origin = scratch();
  const { ok, expectRefused } = await openTwoHosts(({ method, body, headers }, response) => {
    const listing = method === 'GET' ? ['--advertise-refs'] : [];
    const env = { ...process.env, GIT_PROTOCOL: headers['git-protocol'] };
    response.setHeader(
      'content-type',
      `application/x-git-upload-pack-${method === 'GET' ? 'advertisement' : 'result'}`,
    );
    response.end(execFileSync('git', ['upload-pack', '--stateless-rpc', ...listing, origin], { input: body, env }));
  });
  writeFiles(origin, { 'plan.md': 'Friday' });
  makeRepository(origin);
  const trusting = 'GIT_SSL_CAINFO=$PWD/ca.pem git';
  await expectRefused(`${trusting} clone -q https://other.example.com/shop.git`);
  expect(await ok(`${trusting} clone -q https://listed.example.com/shop.git && cat shop/plan.md`)).toBe('Friday');

  git(origin, 'commit', '-q', '--allow-empty', '-m', 'Second');
  expect(await ok(`${trusting} -C shop fetch -q && git -C shop log -1 --format=%s origin/main`)).toBe('Second');
});
