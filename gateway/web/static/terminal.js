// Text that was written for a terminal.

// Colours and cursor movements; titles and links; the choice of a character set.
const SEQUENCES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-~])/g;
const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;

/** A browser would show each as a box, or not at all. */
export const escapeControls = (text) =>
  text.replace(CONTROLS, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, "0")}`);

export const plainText = (text) => escapeControls(text.replace(SEQUENCES, ""));
