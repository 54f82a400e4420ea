import { join } from 'node:path';

/** Where a shell is. A relative folder is below the one in which the call starts. */
export interface Place {
  folder: string;
  /** Where `cd -` leads. */
  previous?: string;
  /** Where `popd` leads. */
  pushed?: Place;
}

export const START: Place = { folder: '.' };
const LONGEST_PATH = 1024;

/** A target that only running the line would tell, such as `$dir`, counts as the starting folder. */
export function placeAfter([program, ...args]: string[], place: Place): Place {
  if (program === 'popd') return { ...(place.pushed ?? START), previous: place.folder };
  if (program !== 'cd' && program !== 'pushd') return place;
  const target = args.findLast((word) => !/^-./.test(word)) ?? '~';
  const named = target === '-' ? place.previous : /^[/~]/.test(target) ? target : join(place.folder, target);
  const isKnown = named !== undefined && named.length <= LONGEST_PATH && !/[$`\0]/.test(target);
  return { folder: isKnown ? named : START.folder, previous: place.folder, pushed: program === 'pushd' ? place : place.pushed };
}
