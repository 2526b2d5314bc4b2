import { expect, test } from 'vitest';
import { openCli } from '../support/cli.js';
import { connect } from '../support/mcp-client.js';
import { serve } from '../support/web.js';
import { pdfOf } from '../web-fetch/pdf.js';
import { article, reply, serveSite } from '../web-fetch/site.js';
import { answerAll } from './stand-ins.js';

const doors = {
  CLI: (cli) => async (tool, input) => {
    const { stdout, stderr } = await cli.run(['call', tool, JSON.stringify(input)]);
    return stdout + stderr;
  },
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

test.each(Object.keys(doors))('a request, a search, the weather and a refusal come through the %s', async (door) => {
  const { url, host } = await serve(answerAll);
  const config = `
    http_request = { enabled = true, allowed_private_hosts = ["${host}"] }
    web_search = { duckduckgo_url = "${url}" }
    weather = { api_url = "${url}" }
    browser = { enabled = true }`;
  const call = await doors[door](openCli({ config }));
  expect(await call('http_request', { url })).toMatch(/^HTTP 200 OK.*Owls hoot/s);
  expect(await call('web_search_tool', { query: 'owl' })).toContain('1. Owls hoot\nhttps://owls.example.com/');
  expect(await call('weather', { location: 'Seoul' })).toContain('Now: 7°C');
  expect(await call('browser_open', { url: `https://${host}` })).toContain('127.0.0.1 is a private host');
});
