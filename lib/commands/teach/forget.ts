import type { Command } from 'commander';
import { discardCommand } from './discard.ts';

export const command = (): Command =>
  discardCommand('forget')
    .summary('remove a lesson')
    .description(
      'Remove a lesson. A personal record keeps it from being proposed again, and "accept" brings it back.\n\n  clawlike forget use-pnpm',
    );
