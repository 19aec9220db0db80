// @ts-check
// The style sheets, as one element for a shadow root.

import drawing from "../drawing/drawing.css";
import explorer from "../explorer/explorer.css";
import media from "../explorer/media.css";
import stepper from "../explorer/stepper.css";
import memory from "../memory/memory.css";
import findings from "../panel/findings.css";
import panel from "../panel/panel.css";
import source from "../source/source.css";
import time from "../time/time.css";
import { html } from "./dom.js";
import theme from "./theme.css";

/**
 * A new element with all the styles.
 * @returns {HTMLStyleElement}
 */
export function styleElement() {
  const sheets = [theme, explorer, drawing, source, panel, findings, memory, time, stepper, media];
  return html("style", {}, [THEME_COLOURS, ...sheets].join(""));
}
