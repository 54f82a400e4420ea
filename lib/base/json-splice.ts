import { findNodeAtLocation, type JSONPath, type Node, parseTree } from 'jsonc-parser';

// Adds to and takes from somebody's JSON so that the one undoes the other, byte for byte. jsonc-parser's own `modify`
// formats the lines around its edit again.

const nodeAt = (text: string, path: JSONPath): Node | undefined => {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return root && findNodeAtLocation(root, path);
};

const endOf = (node: Node): number => node.offset + node.length;

/** Puts a value last in the list at `path` or, with a `key`, in the object there. */
export function appendJson(text: string, path: JSONPath, value: unknown, key?: string): string {
  const parent = nodeAt(text, path);
  if (!parent) return text;
  const last = parent.children?.at(-1);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const isOneLine = last !== undefined && !text.slice(parent.offset, endOf(parent)).includes('\n');
  const lineAt = (depth: number): string => (isOneLine ? '' : `\n${step.repeat(depth)}`);
  const item = (key === undefined ? '' : `${JSON.stringify(key)}: `) + JSON.stringify(value, null, isOneLine ? undefined : step);
  const added = `\n${item}`.replaceAll('\n', lineAt(path.length + 1));
  const at = last ? endOf(last) : parent.offset + 1;
  const closing = !last && parent.length === 2 ? lineAt(path.length) : '';
  return `${text.slice(0, at)}${last ? ',' : ''}${added}${closing}${text.slice(at)}`;
}

/** Takes out the item or the property at `path`, with its comma. Comments beside it stay. */
export function removeJson(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const node = value?.parent?.type === 'property' ? value.parent : value;
  const parent = node?.parent;
  if (!node || !parent?.children) return text;
  const previous = parent.children[parent.children.indexOf(node) - 1];
  const from = previous ? endOf(previous) : parent.offset + 1;
  const withoutComma = (gap: string): string => gap.replace(/^((?:\s|\/\/[^\n]*\n|\/\*.*?\*\/)*),/s, '$1');
  const [lead, rest] = [text.slice(from, node.offset), text.slice(endOf(node))];
  const kept = previous ? withoutComma(lead) : lead;
  const before = /\/[/*]/.test(kept) ? kept : '';
  const after = previous ? rest : withoutComma(rest);
  return text.slice(0, from) + before + (!previous && !before ? after.replace(/^\s+(?=[\]}])/, '') : after);
}
