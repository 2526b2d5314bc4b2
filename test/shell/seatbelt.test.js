import { expect, test } from 'vitest';
import { seatbeltProfile } from '../../sandbox/process/enclosures/seatbelt.ts';

const plan = {
  private: { temp: '/Users/ada/.toolwarden/shell/1/tmp', home: '/Users/ada/.toolwarden/shell/1/home' },
  userHome: '/Users/ada',
  readable: ['/usr', '/Users/ada/.nvm'],
  links: new Map(),
  writable: ['/Users/ada/shop'],
  frozen: ['/Users/ada/shop/app/.git/hooks'],
  hidden: ['/Users/ada/shop/.aws'],
};

const rulesOf = (changes) => seatbeltProfile({ ...plan, ...changes }, 50123).split('\n');

test('the profile denies by default, and each narrower rule comes after the one that it overrides', () => {
  const rules = rulesOf();
  const order = [
    /^\(deny default\)/,
    /^\(allow file-read\* file-map-executable \(subpath "\/usr"\)/,
    /^\(deny file-read-data \(subpath "\/Users\/ada"\)\)/,
    /^\(allow file-read-data \(subpath "\/Users\/ada\/.nvm"\)\)/,
    /^\(allow .*file-write\* \(subpath "\/Users\/ada\/shop"\)\)/,
    /^\(deny file-write\* \(subpath "\/Users\/ada\/shop\/app\/.git\/hooks"\)\)/,
    /^\(deny file-read\*.* file-write\* \(subpath "\/Users\/ada\/shop\/.aws"\)\)/,
    /^\(allow .*file-write\* \(subpath "[^"]+\/tmp"\) \(subpath "[^"]+\/home"\)\)/,
  ].map((pattern) => rules.findIndex((rule) => pattern.test(rule)));
  expect(order).not.toContain(-1);
  expect(order).toEqual(order.toSorted((a, b) => a - b));
});

test('the folders around a protected path cannot be renamed', () => {
  expect(rulesOf()).toContain(
    '(deny file-write-unlink (literal "/Users/ada/shop") (literal "/Users/ada/shop/app/.git") (literal "/Users/ada/shop/app"))',
  );
});

test('the only sockets are unix sockets in the private temp folder, and connections to the proxy', () => {
  expect(rulesOf().filter((rule) => rule.includes('network'))).toEqual([
    `(allow network-bind network-outbound (subpath "${plan.private.temp}"))`,
    '(allow network-outbound (remote tcp "localhost:50123"))',
  ]);
});

test('an empty list makes no rule, since a rule without a filter would cover everything', () => {
  const rules = rulesOf({ readable: [], writable: [], frozen: [], hidden: [] });
  expect(rules.filter((rule) => /^\((allow|deny) file-(?!read-metadata)[^(]*\)$/.test(rule))).toEqual([]);
});

test("a file's name cannot add a rule", () => {
  expect(rulesOf({ frozen: ['/x\\")) (allow default) ;'] })).toContain(
    String.raw`(deny file-write* (subpath "/x\\\")) (allow default) ;"))`,
  );
});
