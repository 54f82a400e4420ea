import { InvalidArgumentError } from 'commander';

export function wholeNumberFrom(least: number): (typed: string) => number {
  return (typed) => {
    if (!/^\d{1,9}$/.test(typed) || Number(typed) < least)
      throw new InvalidArgumentError(`Give a whole number from ${least} up.`);
    return Number(typed);
  };
}

export const wholeNumber = wholeNumberFrom(1);

/** For a flag that can be repeated. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
