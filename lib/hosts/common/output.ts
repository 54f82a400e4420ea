import type { Host } from '../host.ts';

/** A line of JSON for each object that holds anything. The exit code is never a failure, which some hosts take for a denial. */
export function printed(...objects: object[]): ReturnType<Host['encode']> {
  const lines = objects.map((object) => `${JSON.stringify(object)}\n`);
  return { stdout: lines.filter((line) => line !== '{}\n').join(''), exitCode: 0 };
}

export const signed = (notice: string): string => `clawlike: ${notice}`;

export const messageOfNotices = (notices: string[] | undefined): string | undefined => notices?.map(signed).join('\n');
