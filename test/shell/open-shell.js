import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { project, writeFiles } from '../support/folders.js';
import { openRuntime, textOf } from '../support/open-runtime.js';

const identity = '[user]\n\tname = Ada Shopkeeper\n\temail = ada@shop.example\n';

export function setEnv(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** A project whose user has a made-up home, holding `homeFiles`. Those that start with `#!` can be run. */
export function placeWithUser(files, homeFiles = {}) {
  const place = project(files);
  const user = join(place.root, 'ada');
  mkdirSync(user);
  writeFiles(user, { '.gitconfig': identity, ...homeFiles });
  for (const [name, content] of Object.entries(homeFiles)) {
    if (content.startsWith('#!')) chmodSync(join(user, name), 0o755);
  }
  setEnv({ HOME: user, XDG_CONFIG_HOME: undefined, GIT_CONFIG_GLOBAL: undefined });
  return { ...place, user };
}

/** A session's shell tools. Each outcome has its `text` too, and `ok` gives the text of a command that must succeed. */
export function toolsOf(session) {
  const call = async (tool, input, options) => {
    const outcome = await session.call(`workspace__${tool}`, input, options);
    return { ...outcome, text: textOf(outcome) };
  };
  const run = (command, input, options) => call('runShell', { command, ...input }, options);
  return {
    call,
    run,
    async ok(command, input) {
      const { status, text } = await run(command, input);
      expect(status, text).toBe('succeeded');
      return text.replace(/\n?\[exit code 0\]$/, '');
    },
    start: async (command) => (await run(command, { async: true })).data.processId,
    /** Reads a background process until `done` holds for the latest outcome, and gives all the text. */
    async readUntil(processId, done) {
      for (let all = ''; ; ) {
        const outcome = await call('readProcessOutput', { processId, wait: 10 });
        all += outcome.text;
        if (done(outcome)) return { ...outcome, text: all };
        expect(outcome.data?.state, all).toBe('running');
      }
    },
  };
}

export async function openShell({ files, homeFiles, place = placeWithUser(files, homeFiles), ...options } = {}) {
  const opened = await openRuntime({ autonomy: 'full', place, ...options });
  return { ...opened, ...toolsOf(opened.session) };
}

export const git = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim();

export function makeRepository(folder) {
  git(folder, 'init', '-q', '-b', 'main');
  git(folder, 'add', '-A');
  git(folder, 'commit', '-q', '--allow-empty', '-m', 'First');
}

/** A `sleep` that can be told from every other process on the machine. */
export function sleeper() {
  const seconds = `600.${randomInt(1e9)}`;
  const isMine = (pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  };
  return { command: `sleep ${seconds}`, count: () => readdirSync('/proc').filter(isMine).length };
}

export const eventually = (check) => vi.waitFor(check, { timeout: 15_000, interval: 10 });
