import { calculatorFamily } from './calculator/index.ts';
import { filesFamily } from './files/index.ts';
import { shellFamily } from './shell/index.ts';

export const families = [filesFamily, shellFamily, calculatorFamily] as const;
