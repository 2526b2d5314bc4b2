import { join } from 'node:path';
import type { CDPSession } from 'puppeteer-core';
import { type Download, largestDownload, mostDownloads } from '../engine/driver.ts';
import type { Traffic } from '../engine/traffic.ts';

interface Setting {
  browserContextId: string | undefined;
  folder: string;
  traffic: Traffic;
  /** Chromium tells every listener of every context's downloads. */
  owns(frameId: string): boolean;
}

/** Has downloads go to a private folder, under names of Chromium's making. Gives a way to take the finished ones. */
export async function watchDownloads(cdp: CDPSession, { browserContextId, folder, traffic, owns }: Setting) {
  const running = new Map<string, string>();
  const finished: Download[] = [];
  const cancel = (guid: string) => cdp.send('Browser.cancelDownload', { guid, browserContextId }).catch(() => {});

  cdp.on('Browser.downloadWillBegin', ({ guid, frameId, suggestedFilename }) => {
    if (!owns(frameId)) return;
    if (running.size + finished.length >= mostDownloads) return void cancel(guid);
    running.set(guid, suggestedFilename);
    traffic.hold(guid);
    traffic.arrive('download');
  });
  cdp.on('Browser.downloadProgress', ({ guid, state, receivedBytes, totalBytes }) => {
    const name = running.get(guid);
    const isTooLarge = Math.max(receivedBytes, totalBytes) > largestDownload;
    if (name === undefined || (state === 'inProgress' && !isTooLarge)) return;
    if (state === 'inProgress') void cancel(guid);
    running.delete(guid);
    finished.push(state === 'completed' && !isTooLarge ? { name, file: join(folder, guid) } : { name });
    traffic.release(guid);
  });
  const behaviour = { behavior: 'allowAndName', browserContextId, downloadPath: folder, eventsEnabled: true } as const;
  await cdp.send('Browser.setDownloadBehavior', behaviour);
  return () => finished.splice(0);
}
