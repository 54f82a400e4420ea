import type { Command } from 'commander';
import { discardCommand } from './discard.ts';

export const command = (): Command =>
  discardCommand('reject')
    .summary('turn a candidate down')
    .description('Turn a candidate down. It is not proposed again.\n\n  clawlike reject use-pnpm');
