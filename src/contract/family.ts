import type * as z from 'zod';
import type { Tool } from './tool.ts';

export type Environment = Readonly<Record<string, string | undefined>>;

/** Tools that share a config section. The section's schema has `enabled`, which turns them all on or off. */
export interface Family<
  Section extends string = string,
  Config extends z.ZodType<{ enabled: boolean }> = z.ZodType<{ enabled: boolean }>,
  Member extends Tool = Tool,
> {
  section: Section;
  config: Config;
  /** Environment variables, each with the key whose value it replaces. */
  overrides?: Record<string, string>;
  /** Values in the settings or the environment that must never be shown. */
  secrets?(settings: z.output<Config>, env: Environment): (string | undefined)[];
  tools(settings: z.output<Config>, env: Environment): readonly Member[];
}

export const defineFamily = <
  const Section extends string,
  Config extends z.ZodType<{ enabled: boolean }>,
  Member extends Tool,
>(
  family: Family<Section, Config, Member>,
) => family;
