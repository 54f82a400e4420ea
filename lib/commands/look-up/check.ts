import { Command } from 'commander';
import { shellWord } from '../../base/text.ts';
import { findGuards } from '../../guards/find-guards.ts';
import { readCall } from '../../guards/match.ts';
import { canonicalTool, useOfSubject } from '../../hosts/claude/tools.ts';
import { findStale } from '../../lessons/stale.ts';
import { requireProject } from '../../project/project.ts';
import { lessonBullet } from '../../recall/for-model.ts';
import { loadIndex } from '../../recall/load-index.ts';
import { jsonOption, type OutputOptions, print } from '../print.ts';

interface Options extends OutputOptions {
  tool: string;
  content?: string;
}

export const command = new Command('check')
  .summary('try a command against the guards, without running it')
  .description(
    `Show what the guards would do about a command. Nothing is run. A guard catches mistakes, and is no sandbox.

  clawlike check "cd web && git push --force"
  clawlike check --tool Edit package-lock.json`,
  )
  .argument('<command...>', 'a line of shell; with --tool, a path')
  .option('--tool <name>', 'the tool that is called', 'Bash')
  .option('--content <text>', 'the text that it writes')
  .addOption(jsonOption())
  .allowUnknownOption()
  .action(async (words: string[], options: Options) => {
    const project = requireProject();
    const use = useOfSubject(canonicalTool(options.tool), words.length === 1 ? words.join('') : words.map(shellWord).join(' '));
    const call = readCall({ ...use, content: options.content ?? use.content }, process.cwd(), [project.workFolder, project.root]);
    const hits = findGuards(loadIndex(project, 'full'), call);
    const stale = await findStale(
      project,
      hits.map(({ lesson }) => lesson),
    );
    const json = hits.map(({ lesson: { id, text, action, scope }, trigger }) => ({
      id,
      text,
      action,
      scope,
      trigger,
      stale: stale[id] ?? null,
    }));
    print(options, json, () =>
      hits.length === 0
        ? ['No guard fires.']
        : hits.flatMap(({ lesson, trigger }) => [`${lesson.action}: it matches \`${trigger}\``, lessonBullet(lesson, stale)]),
    );
  });
