import { count, oneLine, printable } from '../../base/text.ts';
import { type CheckedChanges, checkRepository } from '../../memory/check-changes.ts';
import { ChangesJson } from '../../memory/json/lessons.ts';
import { type OutputOptions, printResult, warn } from '../print.ts';

type Finding = CheckedChanges['findings'][number];

/** Returns whether a guard denies the changes. */
export function printChanges(range: string | undefined, options: OutputOptions & { github?: boolean }): boolean {
  const { findings, guards, files } = checkRepository(process.cwd(), range);
  for (const { path, problems } of guards) for (const problem of problems) warn(asText(`${path}: ${problem}`));
  if (guards.length === 0 && range !== undefined)
    warn(
      'the range\'s base has no team guards that a diff can break. New ones count here once "clawlike publish" has brought them there.',
    );
  const annotates = options.github ?? process.env.GITHUB_ACTIONS === 'true';
  const amount = (level: Finding['level']): string | [] => {
    const found = findings.filter((finding) => finding.level === level).length;
    return found > 0 ? count(found, level) : [];
  };
  const outcome = (['error', 'warning', 'note'] as const).flatMap(amount).join(', ') || 'nothing found';
  printResult(
    options,
    ChangesJson,
    findings.map((one) => ({ ...one, id: one.lesson.id })),
    () => [
      ...findings.flatMap((finding) => [lineOf(finding), annotates && annotationOf(finding)]),
      `${count(files, 'file')} checked against ${count(guards.length, 'guard')}: ${outcome}.`,
    ],
  );
  return findings.some(({ level }) => level === 'error');
}

function messageOf({ text, details, level, lesson }: Finding): string {
  const note = level === 'note' ? ['This file is protected; that is in order if a generator or the right tool changed it.'] : [];
  return [/[.!?]$/.test(text) ? text : `${text}.`, ...details, ...note, `(lesson ${lesson.id})`].join(' ');
}

const placeOf = ({ path, line, commit }: Finding): string => (commit ? `commit ${commit.slice(0, 7)}` : `${path}:${line}`);

const lineOf = (finding: Finding): string => asText(`${placeOf(finding)}: ${finding.level}: ${messageOf(finding)}`);

/** A CI runner takes `::` at the start of a line, and `##[` anywhere in it, for a command. */
const asText = (text: string): string =>
  oneLine(text)
    .replace(/^::/, './::')
    .replace(/##(?=(?:vso)?\[)/g, '## ');

/** https://docs.github.com/actions/reference/workflow-commands-for-github-actions */
function annotationOf(finding: Finding): string {
  const { level, path, line, commit, lesson } = finding;
  const escaped = (text: string, special: RegExp): string => printable(text).replace(special, encodeURIComponent);
  const properties = { ...(path && { file: path, line: String(line) }), title: `clawlike ${lesson.id}` };
  const listed = Object.entries(properties).map(([key, value]) => `${key}=${escaped(value, /[%\r\n:,]/g)}`);
  const message = asText(`${commit ? `${placeOf(finding)}: ` : ''}${messageOf(finding)}`);
  return `::${level === 'note' ? 'notice' : level} ${listed.join(',')}::${escaped(message, /[%\r\n]/g)}`;
}
