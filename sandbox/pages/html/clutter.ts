import { type Element, find, headings, names, textOf } from './tree.ts';

/**
 * What an element's markup says it is. `frame` surrounds every page of a site, and `extra` seems to accompany the
 * content. `discussion` and `byline` accompany an article too, but are the content of a thread.
 */
export type Clutter = 'frame' | 'extra' | 'discussion' | 'byline';

const frameTags = names('nav footer dialog');
const frameRoles = names('navigation banner contentinfo dialog alertdialog search menu menubar toolbar tooltip');
const contentRoles = names('note tab tablist tabpanel');
const extraTags = names('aside figcaption noscript');
/** Their classes style them or repeat their subject. */
const neverClutter = names('main h1 h2 h3 h4 h5 h6 pre code td th tr');

const vocabulary: readonly (readonly [Clutter | undefined, ReadonlySet<string>])[] = [
  [undefined, names('admonition callout footnote footnotes quote embed caution danger tip backref tsd')],
  ['frame', names('cookie cookies consent gdpr')],
  [
    'extra',
    names(`
      nav navbar navigation menu megamenu footer masthead breadcrumb breadcrumbs modal popup pagination pager toolbar skip
      sidebar rail related recommended recommendations popular trending share sharing social newsletter subscribe
      subscription signup login ad ads advert advertisement sponsored promo bio tags caption credit toc tooltip
      signature cta print drawer filters facet facets upsell similar btn likes reactions copyright headerlink editsection`),
  ],
  ['byline', names('byline author meta timestamp date')],
  ['discussion', names('comment comments commentlist replies respond reviews')],
];

/** A class such as `has-sidebar` or `tag-social` describes what the element holds or is about, not what it is. */
const describesState = /^(?:has|is|no|not|with|without|tag|category|show|hide|code)[-_]|[:[(]/;

export function clutterOf(element: Element): Clutter | undefined {
  const { name, attributes } = element;
  if (name === 'footer' && element.parent?.name === 'blockquote') return undefined;
  if (frameTags.has(name) || frameRoles.has(attributes.role ?? '')) return 'frame';
  if (neverClutter.has(name) || contentRoles.has(attributes.role ?? '')) return undefined;
  if (name === 'button') return unfolds(element) ? undefined : 'extra';
  if (name === 'label' && !/tab/.test(element.parent?.attributes.class ?? '')) return 'extra';

  const words = wordsOf(element);
  const named = words.length > 0 && vocabulary.find(([, known]) => words.some((word) => known.has(word)));
  if (named) return named[0];
  return extraTags.has(name) || attributes.role === 'complementary' ? 'extra' : undefined;
}

/** The button that unfolds a section is that section's heading. */
function unfolds(button: Element): boolean {
  if (find(button, (part) => headings.has(part.name))) return true;
  return button.attributes['aria-expanded'] !== undefined && textOf(button).trim().length > 20;
}

function wordsOf({ name, attributes }: Element): string[] {
  // The ids of sections and headings are made from their titles, which may be about anything.
  const { id, class: classes = '' } = attributes;
  const labels = id && /^(?:div|ul|ol)$/.test(name) && !classes.includes('sect') ? `${classes} ${id}` : classes;
  if (!labels) return [];
  const naming = labels.split(/\s+/).filter((label) => !describesState.test(label));
  // Generated names such as `x1ad3` and `adKq` must not fall apart into words.
  return naming
    .join(' ')
    .replace(/([a-z]{3})([A-Z][a-z]{2})/g, '$1 $2')
    .toLowerCase()
    .split(/\d?(?:[^a-z\d]+|$)/);
}
