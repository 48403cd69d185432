// Every screen, by its name in the address. Those with an icon stand in the side bar, in this order.
import { draftScreen } from "./draft/screen.js";
import { reviewScreen } from "./review/screen.js";
import { compareScreen } from "./screens/compare.js";
import { dueScreen } from "./screens/due.js";
import { homeScreen } from "./screens/home.js";
import { importScreen } from "./screens/import.js";
import { ledgerScreen } from "./screens/ledger.js";
import { partiesScreen } from "./screens/parties.js";
import { reportScreen } from "./screens/report.js";
import { settingsScreen } from "./screens/settings.js";
import { watchScreen } from "./screens/watch.js";
import { addScreen } from "./uploads/screen.js";

/**
 * @typedef {object} Screen
 * @property {(visit: Visit) => Promise<HTMLElement>} draw
 * @property {string} [label]
 * @property {import("./parts/icon.js").IconName} [icon]
 * @property {string} [heading] it starts a part of the side bar
 * @property {string} [under] the screen that the side bar marks instead
 */

/** @type {Record<string, Screen>} */
export const SCREENS = {
  home: { draw: homeScreen, label: "待办", icon: "home" },
  ledger: { draw: ledgerScreen, label: "台账", icon: "contracts" },
  review: { draw: reviewScreen, under: "ledger" },
  due: { draw: dueScreen, label: "到期提醒", icon: "calendar" },
  report: { draw: reportScreen, label: "往来报表", icon: "chart" },
  parties: { draw: partiesScreen, label: "合同对方", icon: "company" },
  watch: { draw: watchScreen, label: "对方风险", icon: "alert" },
  add: { draw: addScreen, label: "添加合同", icon: "upload", heading: "工具" },
  import: { draw: importScreen, label: "导入表格", icon: "table" },
  draft: { draw: draftScreen, label: "审查草稿", icon: "checklist" },
  compare: { draw: compareScreen, label: "版本比对", icon: "compare" },
  settings: { draw: settingsScreen, label: "设置", icon: "settings" },
};
