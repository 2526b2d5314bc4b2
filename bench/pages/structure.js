import { parseHTML } from 'linkedom';
import { overlap, wordsOf } from './labelled.js';

/** Letters and digits alone, since readers differ in the spaces that they put between elements. */
const keyOf = (text) => wordsOf(text.toLowerCase()).join('');

/**
 * The labels are plain text, so a piece of structure counts as main content when the label holds its text: for a
 * heading as a line of its own, and for a link the whole paragraph around it.
 */
export function structureOf({ html, text }) {
  const { document } = parseHTML(html);
  // Markdown has no place for a caption within a table.
  for (const caption of document.querySelectorAll('caption')) caption.remove();
  const label = keyOf(text);
  const lines = new Set(text.split('\n').map(keyOf));
  const isLabelled = ({ textContent }) => keyOf(textContent).length >= 20 && label.includes(keyOf(textContent));
  const isGrid = (table) => !table.querySelector('table, pre') && table.querySelector('tr + tr > * + *');
  const leaves = (link) => /^(?!#|javascript:)./.test(link.getAttribute('href'));
  const textsOf = (selector, test) => {
    const elements = [...document.querySelectorAll(selector)].filter(test);
    return [...new Set(elements.map(({ textContent }) => keyOf(textContent)))].filter(Boolean);
  };
  return {
    code: textsOf('pre', isLabelled),
    tables: textsOf('table', (table) => isGrid(table) && isLabelled(table)),
    headings: textsOf('h2, h3, h4, h5, h6', ({ textContent }) => lines.has(keyOf(textContent))),
    links: textsOf('p a[href]', (link) => leaves(link) && isLabelled(link.closest('p'))),
  };
}

/** How many of the wanted pieces are among those found, give or take a tenth of their letters. */
export function countKept(wanted, found) {
  const keys = found.map(keyOf);
  const isLike = (piece, key) => {
    if (piece.length < 100) return key.includes(piece);
    return key.startsWith(piece.slice(0, 20)) && overlap([...piece], [...key]).recall >= 0.9;
  };
  return wanted.filter((piece) => keys.some((key) => isLike(piece, key))).length;
}
