/** How long a host lets a hook run. A turn's end may wait for the classifier. */
export const timeoutSecs = (event: string): number => (event === 'turn-end' ? 180 : event === 'tool-use' ? 60 : 30);
