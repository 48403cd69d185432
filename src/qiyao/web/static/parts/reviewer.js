// The name under which this browser's changes are kept.
import { h } from "../lib/dom.js";
import { labelled } from "./controls.js";
import { openDialog } from "./dialog.js";
import { icon } from "./icon.js";

const input = h("input", { maxLength: 40, placeholder: "你的名字", value: localStorage.getItem("who") ?? "" });
input.addEventListener("input", () => localStorage.setItem("who", input.value));
addEventListener("storage", () => {
  input.value = localStorage.getItem("who") ?? "";
});

export const reviewerBox = h("label.reviewer", icon("person"), "核对人", input);

export function knownReviewer() {
  return input.value.trim();
}

/** It asks for the name if there is none yet. */
export async function reviewer() {
  if (knownReviewer()) return knownReviewer();
  const name = h("input", { maxLength: 40, required: true, pattern: ".*\\S.*" });
  const body = labelled("你的名字", name, "每次改动都会记在这个名字下。以后可以在右上角更改。");
  if (!(await openDialog({ title: "谁在核对？", body, action: "继续" }))) throw new Error("没有保存：请先填上核对人");
  input.value = name.value;
  localStorage.setItem("who", name.value);
  return knownReviewer();
}
