import { Command, Option } from 'commander';
import { count, shellWord } from '../../base/text.ts';
import { ShowJson } from '../../memory/json/sessions.ts';
import { chosenTurns, sessionJson, type TurnChoice } from '../../memory/json/show.ts';
import { showSession } from '../../memory/sessions.ts';
import { renderTurn, type Session } from '../../sessions/session-file.ts';
import { markOf } from '../../sessions/turn-marks.ts';
import { memoryHere } from '../context.ts';
import { jsonOption, type OutputOptions, printResult } from '../print.ts';
import { table } from '../table.ts';

export const command = (): Command =>
  new Command('show')
    .summary('print a past session')
    .description("Print a session's summary, some of its turns, or all of it.\n\n  clawlike show 44ded0a8 --turns 7-9")
    .argument('<session>', 'an id, the start of one, or a path that search printed')
    .addOption(new Option('--turns <range>', 'these turns, counted from 1: 7, 7-9 or 7-').conflicts('all'))
    .option('--all', 'the summary and every turn')
    .addOption(jsonOption())
    .action((typed: string, options: OutputOptions & TurnChoice) => {
      const memory = memoryHere();
      const session = showSession(memory, typed);
      const turns = chosenTurns(session, options);
      const json = sessionJson(memory, session, options);
      printResult(options, ShowJson, json, () => {
        const { preamble, summary: _summary, turnCount: _count, turns: _turns, ...about } = json;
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

function howToReadOn({ id, turns }: Session): string {
  return `The session has ${count(turns.length, 'turn')}. To read them: clawlike show ${shellWord(id)} --turns FROM-TO, or --all`;
}
