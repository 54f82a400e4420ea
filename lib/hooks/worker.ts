import { readFileSync } from 'node:fs';
import { work } from '../events/hand-off.ts';

export function main(): Promise<void> {
  // Closing the terminal must not lose the session's last turn.
  process.on('SIGHUP', () => {});
  return work(JSON.parse(readFileSync(0, 'utf8')));
}
