/** Letters that run from right to left, and the controls that can turn text around. */
const REVERSING =
  /[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;
const ISOLATE_CONTROLS = /[\u2066-\u2069]/g;

/** Keeps a user's text from reordering the text beside it, as `<bdi>` does. @param {string} text */
export const isolate = (text) =>
  REVERSING.test(text) ? `\u2068${text.replace(ISOLATE_CONTROLS, '')}\u2069` : text;

/** The parts that are present, each isolated. @param {(string | false | undefined)[]} parts */
export const joined = (parts, separator = ' · ') =>
  parts.flatMap((part) => (part ? isolate(part) : [])).join(separator);
