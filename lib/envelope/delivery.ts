export type Audience = 'session' | 'subagent';

/** How much of the envelope a host carries. */
export interface Capacity {
  /** The most characters that one hook delivers whole. */
  partLength: number;
  /** How many hooks deliver a part each. */
  slots: Record<Audience, number>;
}

export interface Delivery extends Capacity {
  /** What a hook prints to give the model this part. Only for the host whose later slots bash answers. */
  encode?(audience: Audience, part: string): string;
}
