import { Command, Option } from 'commander';
import { usageError } from '../../base/errors.ts';
import type { Changes } from '../../curation/decide.ts';
import { decide } from '../../memory/lessons/decide.ts';
import { lookUpLesson } from '../../memory/lessons/read.ts';
import { memoryHere } from '../context.ts';
import { printDecision } from './decision-text.ts';
import { chosenEditor, editInEditor } from './editor.ts';
import { type LessonOptions, toChanges, toGuardRequest, withLessonOptions } from './lesson-options.ts';

export const command = (): Command =>
  withLessonOptions(
    new Command('edit')
      .option('--text <text>', 'reword it')
      .addOption(
        new Option('--status <status>', 'switch it on or off, or keep a candidate waiting').choices([
          'active',
          'disabled',
          'candidate',
        ]),
      ),
  )
    .summary('change a lesson, or accept a candidate with changes')
    .description(
      `Change a lesson. Editing a candidate settles it: it is accepted as changed, unless you pass --status candidate.
With no flags, the lesson opens in $EDITOR.

  clawlike edit use-pnpm --text "Use pnpm for installs" --run "npm install"
  clawlike edit use-pnpm --status disabled`,
    )
    .argument('<id>', 'its id, or the start of it')
    .argument('[text]', 'the same as --text')
    .action(async (id: string, text: string | undefined, options: LessonOptions & Pick<Changes, 'status'>) => {
      const { dryRun, force } = options;
      const memory = memoryHere();
      const lesson = lookUpLesson(memory, id);
      let changes: Changes = {
        ...toChanges(memory, { ...options, text: options.text ?? text }),
        ...(options.status && { status: options.status }),
      };
      const request = toGuardRequest(options);
      if (Object.keys({ ...changes, ...request.guardFlags }).length === 0 && !request.guard) {
        if (memory.actor.by === 'agent' || !(process.stdin.isTTY || chosenEditor()))
          throw usageError('Say what to change, with --text or another flag. See "clawlike edit --help".');
        changes = editInEditor(lesson);
      }
      const accepts =
        lesson.status === 'candidate' &&
        options.status !== 'candidate' &&
        changes.status !== 'disabled' &&
        changes.status !== 'rejected';
      printDecision(
        memory,
        options,
        await decide(memory, { act: accepts ? 'accept' : 'edit', id: lesson.id, changes, dryRun, force, ...request }),
      );
    });
