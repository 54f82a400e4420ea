import * as z from 'zod/mini';

// What `--json` prints is declared in this folder, so that no change to an internal type can alter it unnoticed: a key that is not
// declared is left out, and one that has gone fails the type check. Keys may be added, and never removed or given another meaning.

export const text = z.string();
export const texts = z.array(text);
export const flag = z.boolean();
/** A damaged or foreign file can give a sum that is no number. */
export const amount = z.catch(z.number(), 0);

/** Always there, and `null` for no value. */
export const orNull = <T extends z.ZodMiniType>(schema: T): z.ZodMiniDefault<z.ZodMiniNullable<T>> =>
  z._default(z.nullable(schema), null as never);

/** How a team lesson stands with git. */
export const standing = {
  published: orNull(flag),
  from: orNull(z.enum(['checkout', 'default-branch', 'journal'])),
  progress: orNull(z.enum(['published', 'in-review', 'unpublished', 'conflict'])),
};
