/** Opens the text with which we continue a turn, where the host sends and stores that as if the user had typed it. */
export const OWN_PROMPT = '[clawlike] ';
