import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Download, largestDownload, mostDownloads } from '../engine/driver.ts';
import type { Traffic } from '../engine/traffic.ts';
import type { Bidi } from './bidi.ts';

const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? Infinity;

/** Has downloads go to a private folder. Gives a way to take the finished ones. */
export async function watchDownloads(bidi: Bidi, userContext: string, folder: string, traffic: Traffic) {
  const running: { url: string; name: string }[] = [];
  const finished: Download[] = [];

  // BiDi can neither report a download's progress nor cancel it, so one without end is stopped with its whole context.
  function measure(): void {
    const sizes = readdirSync(folder).map((name) => sizeOf(join(folder, name)));
    if (sizes.some((size) => size > largestDownload && size < Infinity) || running.length > mostDownloads)
      void bidi.tell('browser.removeUserContext', { userContext }).then(() => bidi.close());
  }
  let meter: NodeJS.Timeout | undefined;

  bidi.on('browsingContext.downloadWillBegin', ({ url, suggestedFilename: name }) => {
    const download = { url, name };
    running.push(download);
    meter ??= setInterval(() => (bidi.isOpen ? measure() : clearInterval(meter)), 250).unref();
    traffic.hold(download);
    traffic.arrive('download');
  });
  bidi.on('browsingContext.downloadEnd', ({ url, filepath: file }) => {
    const [download] = running.splice(
      Math.max(
        0,
        running.findIndex((each) => each.url === url),
      ),
      1,
    );
    if (!download) return;
    const hasRoom = finished.length < mostDownloads;
    const isKept = file && hasRoom && sizeOf(file) <= largestDownload;
    if (hasRoom) finished.push(isKept ? { name: download.name, file } : { name: download.name });
    if (file && !isKept) rmSync(file, { force: true });
    traffic.release(download);
  });

  mkdirSync(folder);
  const downloadBehavior = { type: 'allowed', destinationFolder: folder };
  await bidi.send('browser.setDownloadBehavior', { downloadBehavior, userContexts: [userContext] });
  return () => finished.splice(0);
}
