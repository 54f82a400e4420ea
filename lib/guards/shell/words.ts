import type * as Unbash from 'unbash';

// The text that a command's words, heredocs and pipes stand for, as far as the line itself shows it.

export function wordsOf({ name, args }: Unbash.Command): { words: string[]; unknown: string[] } {
  const unknown: string[] = [];
  const words = (name ? [name, ...args] : []).map((word) => {
    const text = word.type === 'Word' ? textOf(word) : word.text;
    if (text === undefined && word.type === 'Word') unknown.push(word.value);
    return text ?? (word as Unbash.Word).value;
  });
  return { words, unknown };
}

/** Agents pass a commit's message as `"$(cat <<'EOF' …)"`. */
function textOf({ value, parts = [] }: Unbash.Word): string | undefined {
  const pieces = parts.flatMap((part): readonly Unbash.WordPart[] => (part.type === 'DoubleQuoted' ? part.parts : [part]));
  if (!pieces.some(({ type }) => /^(?:Simple|Parameter|Command|Arithmetic)Expansion$/.test(type))) return value;
  const texts = pieces.map((piece) => {
    if (piece.type !== 'CommandExpansion') return 'value' in piece ? piece.value : undefined;
    const [only, other] = piece.script?.commands ?? [];
    return other ? undefined : printedBy(only?.command)?.replace(/\n+$/, '');
  });
  return texts.includes(undefined) ? undefined : texts.join('');
}

export function inputOf({ redirects }: Unbash.Command): string | undefined {
  const input = redirects.findLast(({ type }) => type === 'HereDoc' || type === 'HereString');
  return input?.type === 'HereDoc' ? input.body.text : input?.target?.value;
}

/** What `echo`, `printf` or `cat <<EOF` prints, alone or in a group. */
export function printedBy(node: Unbash.SyntaxNode | undefined): string | undefined {
  if (node?.type === 'BraceGroup' || node?.type === 'Subshell') {
    const texts = node.body.commands.map(({ command }) => printedBy(command));
    return texts.includes(undefined) ? undefined : texts.join('\n');
  }
  if (node?.type !== 'Command') return undefined;
  const program = node.name?.value;
  if (program === 'cat') return inputOf(node);
  if (program !== 'echo' && program !== 'printf') return undefined;
  const [, first = '', ...rest] = wordsOf(node).words;
  if (program === 'echo') return (/^-[neE]+$/.test(first) ? rest : [first, ...rest]).join(' ');
  const filled = first.replaceAll('\\n', '\n').replace(/%[sb]/g, () => rest.shift() ?? '');
  return filled + rest.join('\n');
}
