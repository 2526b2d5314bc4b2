import * as z from 'zod';
import { expandTilde } from '../home.ts';

export const words = z.string().regex(/\S/, { error: 'It must not be empty', abort: true });
export const path = words.overwrite(expandTilde);
