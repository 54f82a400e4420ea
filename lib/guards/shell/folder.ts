import { join } from 'node:path';

/** Where a shell is. A relative folder is below the one in which the call starts. */
export interface Place {
  folder: string;
  /** Where `cd -` leads, and where a `cd` that failed stays. */
  before?: Place;
  /** Where `popd` leads. */
  pushed?: Place;
}

export const START: Place = { folder: '.' };
/** Stands for a target that only running the line would tell, such as `$dir`. */
const UNKNOWN = '$';
const LONGEST_PATH = 1024;

export const isMove = (program: string | undefined): boolean => program === 'cd' || program === 'pushd';

export function placeAfter([program, ...args]: string[], place: Place): Place {
  if (program === 'popd') return { ...(place.pushed ?? START), before: place };
  if (!isMove(program)) return place;
  const target = args.findLast((word) => !/^-./.test(word)) ?? '~';
  const named = target === '-' ? place.before?.folder : /^[/~]/.test(target) ? target : join(place.folder, target);
  const isKnown = named !== undefined && named.length <= LONGEST_PATH && !/[$`\0]/.test(target);
  return { folder: isKnown ? named : UNKNOWN, before: place, pushed: program === 'pushd' ? place : place.pushed };
}

/** An unknown folder is taken both for the starting one and for one just below it. */
export function foldersAt({ folder }: Place): string[] {
  return folder.startsWith(UNKNOWN) ? [folder, `.${folder.slice(1)}`] : [folder];
}
