import { expect, test } from 'vitest';
import { openCli } from '../support/cli.js';
import { connect } from '../support/mcp-client.js';
import { pdfOf } from './pdf.js';
import { article, reply, serveSite } from './site.js';

const doors = {
  CLI: (cli) => async (tool, input) => (await cli.run(['call', tool, JSON.stringify(input)])).stdout,
  async MCP(cli) {
    const { call } = await connect(cli);
    return async (tool, input) => (await call(tool, input)).text;
  },
};

test.each(Object.keys(doors))('a page, a PDF and a laid-out page come through the %s', async (door) => {
  const { url, host } = await serveSite({ '/': article, '/a.pdf': reply(pdfOf(['Hoot']), 'application/pdf') });
  const section = (name) => `[${name}]\nenabled = true\nallowed_private_hosts = ["${host}"]\n`;
  const call = await doors[door](openCli({ config: section('web_fetch') + section('text_browser') }));
  expect(await call('web_fetch', { url })).toContain('# All about owls');
  expect(await call('web_fetch', { url: `${url}/a.pdf` })).toContain('[Page 1 of 1]\nHoot');
  expect(await call('text_browser', { url })).toContain(`[2] ${url}/barn`);
});
