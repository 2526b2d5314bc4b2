import type { PageText } from '../../src/contract/documents.ts';

/** An article may well discuss these things, so only a page with little text is suspected. */
const longestCheck = 1000;
const longestShell = 200;

const checkTitle =
  /^(?:just a moment|attention required|robot check|ddos-guard|pardon our interruption|client challenge)/i;
const checkText =
  /(?:verify|verifying|confirm|prove|making sure) (?:that )?you(?: are|['’]re) (?:a |not a )?(?:human|robot|bot)|are you a (?:human|robot)|checking (?:your browser|if the site connection)|unusual traffic from|(?:solve|complete) (?:the|this) captcha/i;
const checkMarkup =
  /_cf_chl_opt|captcha-delivery\.com|id="px-captcha"|anubis_challenge|gokuProps|Incapsula incident ID/;

const scriptNotice =
  /(?:enable|turn on|requires?|needs?|without) javascript|javascript (?:is |must be )?(?:required|disabled|enabled|not available)/i;

/** What a server has sent in place of the page that was asked for. */
export function obstacleIn(
  html: string,
  { title, markdown }: Pick<PageText, 'title' | 'markdown'>,
): PageText['obstacle'] {
  if (markdown.length > longestCheck) return undefined;
  if (checkTitle.test(title) || checkText.test(markdown) || checkMarkup.test(html)) return 'bot_check';
  if (markdown.length > longestShell || !/<script/i.test(html)) return undefined;
  const isBlank = !/[\p{L}\p{N}]/u.test(markdown.replace(/loading/i, ''));
  const notices = html.match(/<noscript.{0,500}/gis) ?? [];
  return isBlank || [markdown, ...notices].some((text) => scriptNotice.test(text)) ? 'needs_javascript' : undefined;
}
