// Line icons on a grid of 24 by 24.
const PATHS = {
  home: "M4 11l8-7 8 7M6 9.5V20h4.5v-6h3v6H18V9.5",
  contracts: "M6 3h8l5 5v13H6zM14 3v5h5M9 13h7M9 17h7",
  calendar: "M4 6h16v14H4zM4 10.5h16M8 3.5V7M16 3.5V7",
  company: "M5 21V4h9v17M14 10h5v11M3 21h18M8.5 8h2M8.5 12h2M8.5 16h2",
  alert: "M12 4l9.5 16h-19zM12 10v4.5M12 17.2v.1",
  chart: "M4 4v16h16M8.5 16v-4M13 16V8M17.5 16v-6",
  upload: "M12 15V4M7.5 8.5L12 4l4.5 4.5M4 15v5h16v-5",
  download: "M12 4v11M7.5 10.5L12 15l4.5-4.5M4 15v5h16v-5",
  table: "M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14",
  checklist: "M6 3h8l5 5v13H6zM14 3v5h5M9 14.5l2.5 2.5 4.5-5",
  compare: "M4 5h6v14H4zM14 5h6v14h-6zM6.5 12h1M16 12h2M17 11v2",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M13 5h4v4h-4zM7 15h4v4H7z",
  search: "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20 20",
  person: "M12 4a4 4 0 100 8 4 4 0 000-8zM4.5 20.5c.8-7 14.2-7 15 0",
  check: "M5 12.5l4.5 4.5L19 7.5",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  left: "M14.5 6l-6 6 6 6",
  right: "M9.5 6l6 6-6 6",
  down: "M6 9.5l6 6 6-6",
  up: "M6 14.5l6-6 6 6",
  turn: "M19 12a7 7 0 11-2.3-5.2L19 9M19 4.5V9h-4.5",
  swap: "M5 8h14l-3.5-3.5M19 16H5l3.5 3.5",
  filter: "M4 6h16M7 12h10M10 18h4",
  clock: "M12 4a8 8 0 100 16 8 8 0 000-16zM12 8v4.5l3 1.5",
};
const SVG = "http://www.w3.org/2000/svg";

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
