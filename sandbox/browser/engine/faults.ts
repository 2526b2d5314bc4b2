import { Failure } from '../../../src/contract/failure.ts';
import { type Dialog, patienceMs } from './driver.ts';

export const describeDialog = ({ type, message }: Dialog) => `${type} ${JSON.stringify(message.slice(0, 2000))}`;

export const dialogOpen = (dialog: Dialog) =>
  new Failure('dialog_open', `A dialog is open: ${describeDialog(dialog)}. Answer it with the dialog action.`);

export const pageHung = () =>
  new Failure(
    'page_hung',
    `The page did not answer in ${patienceMs / 1000} s. Input may have reached it: take a snapshot before repeating any, or open a page.`,
  );

export const pageCrashed = () => new Failure('page_crashed', 'The tab has crashed. Open a page to go on.');
export const browserGone = () => new Failure('browser_gone', 'The browser has ended. Open a page to start it again.');

/** Also for a frame that has been removed. */
export const navigated = () =>
  new Failure('page_changed', 'The page changed meanwhile. Take a snapshot, and go on from there.');

export function loadFailed(cause: string): Failure {
  const advice = cause.includes('ERR_CERT_')
    ? 'Its certificate cannot be trusted, and trying again will not help. Tell the user.'
    : 'Check the URL, or try later.';
  return new Failure('connection_failed', `The page could not be loaded (${cause}). ${advice}`);
}

export const noChooser = () =>
  new Failure('wrong_element', 'It was clicked, but opened no file chooser. Use the file input, or its button.');

export const unsupported = (what: string, backend: string) =>
  new Failure('unsupported', `The ${backend} back end cannot ${what}. Use the puppeteer back end for that.`);
