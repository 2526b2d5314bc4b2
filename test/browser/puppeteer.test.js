import { behavesLikeABrowser } from './behaviour.js';
import { isFenced } from './fence.js';

const backend = () => ({ backend: 'puppeteer' });

behavesLikeABrowser(backend);
isFenced(backend);
