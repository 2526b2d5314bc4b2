import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { openCli } from './cli.js';

/** `toolwarden serve` in a real process. Pass the `cli` of an earlier one to restart on the same home. */
export async function openServer({ args = [], files, config, cli = openCli({ files, config }) } = {}) {
  const server = cli.start(['serve', '--port', '0', '--json', ...args]);
  const started = await Promise.race([once(server.child.stdout, 'data'), server.done]);
  if (!Array.isArray(started)) throw new Error(started.stderr);
  const { url, agent_token, operator_token } = JSON.parse(started[0]);

  /** `send('POST /api/calls', body)`. Text and bytes go as they are, and anything else as JSON. */
  const as = (token) => async (line, body, headers) => {
    const [method, path] = line.split(' ');
    const sent = request(url + path, {
      method,
      headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
    });
    sent.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
    const [reply] = await once(sent, 'response');
    sent.on('error', () => {});
    const whole = await text(reply);
    return {
      status: reply.statusCode,
      headers: reply.headers,
      body: /json/.test(reply.headers['content-type']) ? JSON.parse(whole) : whole,
    };
  };

  /** Gives the messages so far, or the status of a refusal. */
  function watch(id, headers = { authorization: `Bearer ${operator_token}` }) {
    const socket = new WebSocket(`${url.replace('http', 'ws')}/ws/canvas/${id}`, { headers });
    const heard = [];
    socket.on('message', (message) => heard.push(JSON.parse(message))).on('error', () => {});
    onTestFinished(() => socket.terminate());
    return new Promise((resolve) => {
      socket
        .on('open', () => resolve({ socket, heard }))
        .on('unexpected-response', (_, { statusCode }) => resolve({ status: statusCode }));
    });
  }

  const agent = as(agent_token);
  return {
    ...server,
    cli,
    url,
    tokens: { agent: agent_token, operator: operator_token },
    as,
    agent,
    operator: as(operator_token),
    watch,
    call: (tool, input, more) => agent('POST /api/calls', { tool, arguments: input, ...more }),
    issue: async (role, name) => (await cli.json('token', role, name)).value.token,
  };
}
