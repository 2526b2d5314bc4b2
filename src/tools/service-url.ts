import * as z from 'zod';
import { webUrl } from '../contract/web-settings.ts';

/** The setting for where a service is. Left blank, it is the `usual` one. */
export const serviceUrl = (usual: string) => z.preprocess((url) => (url === '' ? usual : url), webUrl).prefault(usual);
