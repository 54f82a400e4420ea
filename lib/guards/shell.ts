import type * as Unbash from 'unbash';
import { foldersAt, isMove, type Place, placeAfter, START } from './shell-folder.ts';
import { unwrap } from './wrappers.ts';

/** What a line of shell would run. Comments, heredoc bodies and quoted text are not commands. */
export interface ShellReading {
  /** Each simple command as its words, unquoted, in the order written. A wrapper is listed, and so is what it wraps. */
  commands: string[][];
  /** For a wrapped command, the one that runs it. */
  runners: Map<string[], string[]>;
  /** Each pipeline as one line, for regular expressions. */
  pipelines: string[];
  /** Each argument and target of a redirection, with the folder that `cd` has led to by then. */
  operands: [word: string, folder: string][];
}

interface Scope {
  reading: ShellReading;
  depth: number;
  shell: { place: Place };
}

const MAX_DEPTH = 16;
/** A `cd` in these does not move what follows them. */
const SUBSHELLS = ['Subshell', 'CommandExpansion', 'ProcessSubstitution', 'Function'];

export function readShell(source: string): ShellReading {
  const reading: ShellReading = { commands: [], runners: new Map(), pipelines: [], operands: [] };
  if (source !== '') readScript(source, { reading, depth: 0, shell: { place: START } });
  return reading;
}

function readScript(source: string, outer: Scope): void {
  const { forEachChild, parse }: typeof Unbash = require('unbash');
  const { reading } = outer;
  const piped = new Map<Unbash.SyntaxNode, string>();
  const afterFailedMove = new Set<Unbash.SyntaxNode>();
  const stack: [Unbash.SyntaxNode, Scope][] = [[parse(source), outer]];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const [node, around] = next;
    const { place } = around.shell;
    let scope = around;
    if (afterFailedMove.has(node)) scope = apart(around, place.before ?? place);
    else if (SUBSHELLS.includes(node.type) || (node.type === 'Statement' && node.background)) scope = apart(around, place);
    // A command's redirections and substitutions come before its own `cd`.
    const inside = node.type === 'Command' ? apart(scope, scope.shell.place) : scope;

    if (node.type === 'Pipeline') {
      const stages = node.commands.map((stage) => (stage.type === 'Command' ? wordsOf(stage) : []));
      reading.pipelines.push(stages.map((words) => words.join(' ')).join(' | '));
      for (const [index, stage] of node.commands.entries()) {
        const text = printedBy(node.commands[index - 1]);
        if (text !== undefined) piped.set(stage, text);
      }
    } else if (node.type === 'AndOr') for (const fallback of fallbacksOfMoves(node)) afterFailedMove.add(fallback);
    else if (node.type === 'Command') addCommand(wordsOf(node), inputOf(node) ?? piped.get(node), scope);
    else if (node.type === 'Redirect' && node.target) addOperands([node.target.value], scope);

    const children: Unbash.SyntaxNode[] = [];
    forEachChild(node, (child) => children.push(child));
    const areStages = node.type === 'Pipeline' && node.commands.length > 1;
    // The shell opens the file of `{ cd web; ls; } > list` before it runs the group.
    for (const child of node.type === 'Redirected' ? children : children.reverse())
      stack.push([child, areStages ? apart(inside, inside.shell.place) : inside]);
  }
}

const apart = (scope: Scope, place: Place): Scope => ({ ...scope, shell: { place } });

/** What stands after `cd folder ||`. */
function fallbacksOfMoves({ commands, operators }: Unbash.AndOr): Unbash.SyntaxNode[] {
  return commands.filter((_, index) => {
    const left = commands[index - 1];
    return operators[index - 1] === '||' && left?.type === 'Command' && isMove(left.name?.value);
  });
}

function addOperands(words: string[], { reading, shell }: Scope): void {
  for (const folder of foldersAt(shell.place)) for (const word of words) reading.operands.push([word, folder]);
}

function addCommand(words: string[], input: string | undefined, scope: Scope): void {
  const { reading, depth, shell } = scope;
  if (words.length === 0) return;
  reading.commands.push(words);
  addOperands(words.slice(1), scope);
  shell.place = placeAfter(words, shell.place);
  if (depth >= MAX_DEPTH) return;
  const { commands, scripts } = unwrap(words, input);
  for (const inner of commands) {
    reading.runners.set(inner, words);
    addCommand(inner, input, { reading, depth: depth + 1, shell });
  }
  for (const script of scripts)
    readScript(script, { reading, depth: depth + 1, shell: words[0] === 'eval' ? shell : { ...shell } });
}

function wordsOf({ name, args }: Unbash.Command): string[] {
  return name ? [name.value, ...args.map((arg) => (arg.type === 'Word' ? arg.value : arg.text))] : [];
}

function inputOf({ redirects }: Unbash.Command): string | undefined {
  const input = redirects.findLast(({ type }) => type === 'HereDoc' || type === 'HereString');
  return input?.type === 'HereDoc' ? input.body.text : input?.target?.value;
}

/** The text that `echo` or `cat <<EOF` hands to the next stage, which may be a shell. */
function printedBy(stage: Unbash.CommandNode | undefined): string | undefined {
  if (stage?.type !== 'Command') return undefined;
  const [program, ...args] = wordsOf(stage);
  return program === 'echo' ? args.join(' ').replace(/^-[neE]+ /, '') : program === 'cat' ? inputOf(stage) : undefined;
}
