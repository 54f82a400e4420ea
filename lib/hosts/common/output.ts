/** A line of JSON for each object that holds anything.  */
export function printed(...objects: object[]): string {
  const lines = objects.map((object) => `${JSON.stringify(object)}\n`);
  return lines.filter((line) => line !== '{}\n').join('');
}

export const signed = (notice: string): string => `clawlike: ${notice}`;

export const messageOfNotices = (notices: string[] | undefined): string | undefined => notices?.map(signed).join('\n');
