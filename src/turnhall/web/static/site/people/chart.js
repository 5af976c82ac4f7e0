/** Read a rating chart's value and date at any point: by pointer, finger or keys. */

import { language } from "turnhall/language.js";
import { set } from "turnhall/svg.js";
import { byId, setText } from "../dom.js";

/** @param {{rating: number, at: number, x: number, y: number}[]} points */
export function explore(points) {
  const slider = byId("chart-slider", HTMLInputElement);
  const dates = new Intl.DateTimeFormat(language, { dateStyle: "medium", timeStyle: "short" });
  const last = points.length - 1;

  /** @param {number} index */
  function pick(index) {
    const { rating, at, x, y } = points[index];
    const date = dates.format(at * 1000);
    slider.value = `${index}`;
    set(slider, { "aria-valuetext": `${rating}, ${date}` });
    setText(byId("chart-rating"), `${rating}`);
    setText(byId("chart-date"), date);
    for (const mark of document.querySelectorAll(".chart .picked")) {
      if (mark instanceof SVGCircleElement) set(mark, { cx: `${x}%`, cy: `${y}%` });
      if (mark instanceof SVGLineElement) set(mark, { x1: `${x}%`, x2: `${x}%` });
    }
  }

  const plot = byId("plot");
  slider.oninput = () => pick(slider.valueAsNumber);
  plot.onpointerdown = plot.onpointermove = ({ clientX }) => {
    const { left, width } = plot.getBoundingClientRect();
    pick(Math.min(last, Math.max(0, Math.round(((clientX - left) / width) * last))));
  };
  plot.onpointerleave = ({ pointerType }) => pointerType === "mouse" && pick(last);
  pick(last);
}
