import { InvalidArgumentError } from 'commander';

export function wholeNumber(typed: string): number {
  if (!/^\d{1,9}$/.test(typed) || Number(typed) === 0) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(typed);
}
