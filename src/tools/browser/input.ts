import * as z from 'zod';
import { backends } from '../../contract/browser.ts';
import { webUrl } from '../../contract/web-settings.ts';

export const backend = z.preprocess(
  (name) => (name === 'rust_native' ? 'native' : name),
  z.enum(['auto', ...backends]),
);

/** Each action's parameters. A star marks a required one. */
export const parameters = {
  open: 'url*',
  snapshot: 'selector interactive_only depth',
  click: 'selector*',
  hover: 'selector*',
  fill: 'selector* value*',
  type: 'selector text*',
  press: 'selector key*',
  select: 'selector* value*',
  upload: 'selector* path*',
  find: 'by* value* find_action fill_value',
  get_text: 'selector*',
  is_visible: 'selector*',
  get_title: '',
  get_url: '',
  screenshot: 'full_page selector path',
  wait: 'selector text ms',
  scroll: 'direction pixels selector',
  dialog: 'value* text',
  tabs: 'value',
  back: '',
  console: '',
  close: '',
};

type Action = keyof typeof parameters;

const text = z.string().optional();
const numberAsText = z
  .preprocess((value) => (typeof value === 'number' ? String(value) : value), z.string())
  .optional();

export const input = () =>
  z
    .strictObject({
      action: z.enum(Object.keys(parameters) as [Action, ...Action[]]),
      url: webUrl.optional(),
      selector: z.string().trim().min(1).optional().describe('A ref such as @e3, CSS, or text=…'),
      value: numberAsText,
      text,
      key: text.describe('Such as Enter or Control+a'),
      interactive_only: z.boolean().optional(),
      depth: z.int().min(0).optional(),
      full_page: z.boolean().optional(),
      path: text.describe('In the workspace'),
      ms: z.number().min(0).max(60_000).optional(),
      direction: z.enum(['up', 'down', 'left', 'right']).optional(),
      pixels: z.int().min(0).optional(),
      by: z.enum(['role', 'text', 'label', 'placeholder', 'testid']).optional(),
      find_action: z.enum(['click', 'fill', 'text', 'hover', 'check']).optional(),
      fill_value: text,
      backend: backend.optional(),
    })
    .superRefine((given, context) => {
      const fault = (name: string, message: string) => context.addIssue({ code: 'custom', path: [name], message });
      const { action, backend, ...rest } = given;
      const taken = parameters[action].split(' ');
      for (const name of taken.filter((name) => name.endsWith('*')).map((name) => name.slice(0, -1))) {
        if (!(name in rest)) fault(name, `required for ${action}`);
      }
      // Some models send every parameter, with an empty value where they mean none.
      for (const [name, value] of Object.entries(rest)) {
        const isTaken = taken.includes(name) || taken.includes(`${name}*`);
        if (value && !isTaken)
          fault(name, `${action} takes ${parameters[action].replaceAll('*', '') || 'no parameters'}`);
      }
      if (action === 'dialog' && !/^(?:accept|dismiss)$/.test(rest.value ?? ''))
        fault('value', 'give accept or dismiss');
      if (action === 'wait' && !rest.selector && !rest.text && rest.ms === undefined)
        fault('ms', 'give selector, text or ms');
      if (rest.find_action === 'fill' && rest.fill_value === undefined) fault('fill_value', 'required to fill');
    });

export type Input = z.output<ReturnType<typeof input>>;
