/** Whether a Claude Code version, such as `2.1.358`, is `least` or later. An unknown version is not. */
export function isAtLeast(version: string | undefined, least: string): boolean {
  const parts = (text: string): number[] => text.split('.', 3).map((part) => Number.parseInt(part, 10));
  const have = parts(version ?? '');
  const difference = parts(least).map((need, index) => (have[index] ?? 0) - need);
  return (difference.find((step) => step !== 0) ?? 0) >= 0;
}
