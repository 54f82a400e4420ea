/** Paths whose values come from a fixed list that programs switch on, so the values are recorded too. */
const WORDS =
  /\.(?:state|outcome|event|type|level|needs|status|scope|was|by|kind|action|role|maturity|mode|format|verdict|impact|adherence|frustration|span|progress|from|reading|(?:needs|steps)\[\]\.name|lessons\[\]\.change|changes\[\]\.change|checks\[\]\.name|kept\[\]\.reason)$|^\$\.remote$/;

/** Every key path in `outputs`, with what was found there, as in `{ "$[].target": "null | string" }`. */
export function shapeOf(outputs, path = '$') {
  const objects = outputs.filter((value) => typeOf(value) === 'object');
  const items = outputs.filter(Array.isArray).flat();
  const keys = [...new Set(objects.flatMap(Object.keys))];
  const types = outputs.map((value) => (typeof value === 'string' && WORDS.test(path) ? `'${value}'` : typeOf(value)));
  return Object.assign(
    { [path]: [...new Set(types)].sort().join(' | ') },
    items.length > 0 && shapeOf(items, `${path}[]`),
    ...keys.map((key) =>
      shapeOf(
        objects.map((object) => object[key]),
        `${path}.${key}`,
      ),
    ),
  );
}

/** The same notation for a JSON Schema. */
export function shapeOfSchema(schema, path = '$', isOptional = false) {
  const ways = (one) => (one.anyOf ?? one.oneOf)?.flatMap(ways) ?? [one];
  const typesOf = ({ type = 'any', enum: words }) => words?.map((word) => `'${word}'`) ?? type;
  const types = [...ways(schema).flatMap(typesOf), ...(isOptional ? ['absent'] : [])];
  return Object.assign(
    { [path]: [...new Set(types)].sort().join(' | ') },
    ...ways(schema).flatMap(({ items, properties = {}, required = [] }) => [
      items && shapeOfSchema(items, `${path}[]`),
      ...Object.entries(properties).map(([key, one]) => shapeOfSchema(one, `${path}.${key}`, !required.includes(key))),
    ]),
  );
}

/** How `now` breaks with `released`. New keys and new words are no break. */
export function breaks(released, now) {
  return Object.entries(released).flatMap(([path, types]) => {
    if (!now[path]) return `${path} is gone`;
    const [before, after] = [types.split(' | '), now[path].split(' | ')];
    const lost = before.some((type) => !after.includes(type));
    const gained = after.some((type) => !before.includes(type) && !type.startsWith("'"));
    return lost || gained ? `${path} was ${types}, and is ${now[path]}` : [];
  });
}

function typeOf(value) {
  if (value === undefined) return 'absent';
  return value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
}
