import { behavesLikeABrowser } from './behaviour.js';

behavesLikeABrowser(() => ({ backend: 'puppeteer' }));
