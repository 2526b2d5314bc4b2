import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { homeSession } from '../contract/event.ts';
import { createDurably } from '../journal/durable-file.ts';
import type { Journal } from '../journal/journal.ts';
import { userName } from './user-name.ts';

/** The stop switch is a file of its own, so that it works while the journal is locked or damaged. */
export function openHalt(home: string, journal: Journal) {
  const flag = join(home, 'halted');
  const isOn = () => existsSync(flag);
  const note = (type: 'halted' | 'resumed', by = userName()) =>
    journal.append([{ session: homeSession, at: Date.now(), type, body: { by } }], { sync: true });

  return {
    isOn,
    /** `stopped` runs before the halt is recorded, which may have to wait. */
    async turnOn(by?: string, stopped?: () => void): Promise<void> {
      const wasOn = isOn();
      createDurably(flag, '');
      stopped?.();
      if (!wasOn) await note('halted', by);
    },
    async turnOff(by?: string): Promise<void> {
      if (!isOn()) return;
      await note('resumed', by);
      rmSync(flag, { force: true });
    },
  };
}

export type Halt = ReturnType<typeof openHalt>;
