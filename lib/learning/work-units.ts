import { clip, clipMiddle, count, oneLine, unique } from '../base/text.ts';
import { terms } from '../base/tokens.ts';
import { inertText } from '../markdown/prose.ts';
import type { Turn } from '../sessions/session-file.ts';
import { isEditTool, isShellTool } from '../sessions/tool-use.ts';
import { proseOf, relayedIn, type ToolCall, toolCallsOf } from '../sessions/turn-body.ts';
import { standingTurns } from '../sessions/turn-marks.ts';

/** A line of the condensed session, and how much it is worth keeping. */
interface Piece {
  turn: Turn;
  text: string;
  worth: number;
}

const PAUSE_MS = 15 * 60_000;
const WORTH = { ending: 100, user: 80, effect: 60, conclusion: 40, failure: 30, narration: 10 };
/** What exploration loses for each work unit that came after it. */
const DECAY = 0.85;
/** The conclusion often comes before a last "commit it" and "thanks". */
const ENDING_TURNS = 6;
const TURN_FRAME = 36;
const SIDE_EFFECT =
  /\b(?:git (?:commit|push|merge|rebase|reset|revert|tag)|gh (?:pr|issue|release) (?:create|merge|close)|install|deploy|publish|migrate|rm|mv)\b/;

/** Cuts a session at each prompt that follows a pause or changes the topic. A short prompt, such as "yes", carries on. */
export function workUnits(turns: Turn[]): Turn[][] {
  const units: Turn[][] = [];
  let topic = new Set<string>();
  for (const [index, turn] of turns.entries()) {
    const said = new Set(terms(clipMiddle(turn.body, 2_000)));
    const paused = Date.parse(turn.at) - Date.parse(turns[index - 1]?.at ?? '') > PAUSE_MS;
    const shifted = said.size >= 4 && [...said].filter((term) => topic.has(term)).length < said.size / 4;
    if (index === 0 || (turn.role === 'user' && (paused || shifted))) {
      units.push([]);
      topic = new Set();
    }
    units.at(-1)?.push(turn);
    for (const term of said) topic.add(term);
  }
  return units;
}

/** The session within `budget` characters. Exploration goes first; the user's words, side effects and the ending stay. */
export function condense(all: Turn[], budget: number): string {
  const turns = standingTurns(all);
  const units = workUnits(turns);
  const prompts = turns.filter(({ role }) => role === 'user').length;
  const promptLength = Math.max(120, Math.min(3_000, Math.floor((0.6 * budget) / (prompts || 1))));
  const ending = new Set([turns[0], ...turns.slice(-ENDING_TURNS)]);
  const pieces = units.map((unit, index) =>
    unit.flatMap((turn) => {
      const place = {
        isEnding: ending.has(turn),
        concludes: turn === unit.at(-1),
        fade: DECAY ** (units.length - 1 - index),
        promptLength,
      };
      return piecesOf(turn, place);
    }),
  );

  const kept = new Set<Piece>();
  let left = budget;
  // Of equals, the later one is nearer to how things ended.
  for (const piece of pieces
    .flat()
    .reverse()
    .sort((a, b) => b.worth - a.worth)) {
    const cost = piece.text.length + 2 * TURN_FRAME;
    if (cost > left) continue;
    kept.add(piece);
    left -= cost;
  }
  return pieces.flatMap((unit) => renderUnit(unit.filter((piece) => kept.has(piece)))).join('\n');
}

function piecesOf(turn: Turn, place: { isEnding: boolean; concludes: boolean; fade: number; promptLength: number }): Piece[] {
  const { isEnding, concludes, fade, promptLength } = place;
  const piece = (text: string, worth: number): Piece[] => (text === '' ? [] : [{ turn, text: inertText(text), worth }]);
  const prose = proseOf(turn);
  if (turn.role === 'user')
    return piece(clipMiddle(prose, isEnding ? 3_000 : promptLength), isEnding ? WORTH.ending : WORTH.user);

  const calls = toolCallsOf(turn);
  const show = ({ tool, subject }: ToolCall): string => `${tool}: ${clip(oneLine(subject), 120)}`;
  const didWork = ({ error, rejected }: ToolCall): boolean => error === undefined && !rejected;
  const worked = calls.filter(didWork);
  const effects = worked.filter(({ tool, subject }) => isEditTool(tool) || (isShellTool(tool) && SIDE_EFFECT.test(subject)));
  const failures = calls
    .filter((call) => !didWork(call))
    .map((call) => `[${show(call)}, ${call.rejected ? 'rejected by the user' : 'failed'}]`);
  const explored = worked.length - effects.length;
  const closingLength = isEnding ? 3_000 : 900;
  const split = Math.max(0, prose.length - closingLength);
  return [
    ...piece(clipMiddle(prose.slice(0, split), 900), WORTH.narration * fade),
    ...piece(explored > 0 ? `[${count(explored, 'call')} to read, search or check]` : '', WORTH.narration * fade),
    ...relayedIn(turn).flatMap(({ kind, text }) =>
      piece(`[another agent's ${kind}: ${clipMiddle(oneLine(text), 900)}]`, WORTH.failure * fade),
    ),
    ...piece(failures.slice(-4).join('\n'), WORTH.failure * fade),
    ...piece(
      unique(effects.map((call) => `[${show(call)}]`))
        .slice(-8)
        .join('\n'),
      WORTH.effect,
    ),
    ...piece(
      prose.slice(split).replace(/^[\udc00-\udfff]/, ''),
      isEnding ? WORTH.ending : concludes ? WORTH.conclusion : 2 * WORTH.narration * fade,
    ),
  ];
}

const roleOf = ({ role, scripted }: Turn): string => (role === 'user' && scripted ? 'script' : role);

function renderUnit(pieces: Piece[]): string[] {
  const turns = unique(pieces.map(({ turn }) => turn));
  const textOf = (turn: Turn): string[] => pieces.flatMap((piece) => (piece.turn === turn ? piece.text : []));
  return turns.length === 0
    ? []
    : ['# Work unit', ...turns.map((turn) => `<turn role="${roleOf(turn)}">\n${textOf(turn).join('\n')}\n</turn>`)];
}
