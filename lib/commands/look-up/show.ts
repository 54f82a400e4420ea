import { Command, Option } from 'commander';
import type * as z from 'zod/mini';
import { usageError } from '../../base/errors.ts';
import { count, shellWord } from '../../base/text.ts';
import { listField, textField } from '../../markdown/frontmatter.ts';
import { ShowJson } from '../../memory/json/sessions.ts';
import { showSession } from '../../memory/sessions.ts';
import { pathFromHere } from '../../project/display-path.ts';
import { renderTurn, type Session, type Turn } from '../../sessions/session-file.ts';
import { unescapeProse } from '../../sessions/turn-body.ts';
import { markOf } from '../../sessions/turn-marks.ts';
import { memoryHere } from '../context.ts';
import { jsonOption, type OutputOptions, printResult } from '../print.ts';
import { table } from '../table.ts';

interface Options extends OutputOptions {
  turns?: string;
  all?: boolean;
}

interface Numbered extends Turn {
  number: number;
}

/** What stands in for a summary until the session has one. */
const OPENING_TURNS = 2;

export const command = (): Command =>
  new Command('show')
    .summary('print a past session')
    .description("Print a session's summary, some of its turns, or all of it.\n\n  clawlike show 44ded0a8 --turns 7-9")
    .argument('<session>', 'an id, the start of one, or a path that search printed')
    .addOption(new Option('--turns <range>', 'these turns, counted from 1: 7, 7-9 or 7-').conflicts('all'))
    .option('--all', 'the summary and every turn')
    .addOption(jsonOption())
    .action((typed: string, options: Options) => {
      const memory = memoryHere();
      const session = showSession(memory, typed);
      const turns = chosenTurns(session, options);
      const summary = unescapeProse(session.summary);
      const { fields, preamble } = session;
      const about = {
        session: session.id,
        path: pathFromHere(memory.project, session.path),
        started: textField(fields.started) ?? session.turns[0]?.at,
        author: textField(fields.author),
        branch: textField(fields.branch),
        files: listField(fields.files),
        commits: listField(fields.commits),
      };
      const data = {
        ...about,
        preamble: preamble || undefined,
        summary,
        turnCount: session.turns.length,
        turns: turns.map(turnJson),
      };
      printResult(options, ShowJson, data, () => {
        const rows = Object.entries(about).map(([name, value]) => [name, [value].flat().join(', ')]);
        const opening = [
          table(rows.filter(([, value]) => value)).join('\n'),
          preamble,
          session.summary && `## Summary\n${session.summary}`,
        ];
        const blocks = [
          ...(options.turns === undefined ? opening : []),
          ...turns.map((turn) =>
            renderTurn(turn).replace('\n', ` (${[`turn ${turn.number}`, markOf(turn)].filter(Boolean).join(', ')})\n`),
          ),
          turns.length < session.turns.length && howToReadOn(session),
        ];
        return [blocks.filter(Boolean).join('\n\n')];
      });
    });

function chosenTurns({ turns, summary }: Session, options: Options): Numbered[] {
  const numbered = turns.map((turn, index) => ({ ...turn, number: index + 1 }));
  if (options.turns === undefined) return options.all ? numbered : numbered.slice(0, summary ? 0 : OPENING_TURNS);
  const [, first, dash, last] = /^(\d+)(?:(-|\.\.|:)(\d+)?)?$/.exec(options.turns.trim()) ?? [];
  const from = Number(first);
  const to = dash ? Number(last ?? Number.POSITIVE_INFINITY) : from;
  if (!(from >= 1 && to >= from)) throw usageError('--turns takes a turn or a range, counted from 1: 7, 7-9 or 7-.');
  if (from > turns.length) throw usageError(`The session has only ${count(turns.length, 'turn')}.`);
  return numbered.slice(from - 1, to);
}

function turnJson({ number, role, at, body, rewound, scripted }: Numbered): z.input<typeof ShowJson>['turns'][number] {
  return { turn: number, role, at, text: unescapeProse(body), rewound, scripted };
}

function howToReadOn({ id, turns }: Session): string {
  return `The session has ${count(turns.length, 'turn')}. To read them: clawlike show ${shellWord(id)} --turns FROM-TO, or --all`;
}
