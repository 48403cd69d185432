// One contract side by side with its fields.
import { api, fill, h, tag, toast } from "./common.js";
import { DocumentPane } from "./document.js";

const KEYS = "↑↓ 切换　Enter 确认　E 修改　Delete 清空　N 下一份待核对　在原文里选中文字可直接改正";

export async function reviewView(id) {
  const [sheet, pageSizes] = await Promise.all([api(`contracts/${id}/review`), api(`contracts/${id}/pages`)]);
  return new Review(sheet, pageSizes).element;
}

class Review {
  // What was typed and not yet saved, by the row's key. It outlasts redrawing, and a refusal.
  drafts = new Map();
  // Keys that are pressed during a save wait for it, so that none is lost or meets the wrong row.
  queue = Promise.resolve();

  constructor(sheet, pageSizes) {
    this.sheet = sheet;
    this.pane = new DocumentPane(sheet.id, pageSizes, (selection) => this.offer(selection));
    this.panel = h("div.panel");
    this.offerButton = h("button.primary.offer", { hidden: true, onclick: () => this.inTurn(() => this.useSelection()) });
    this.element = h("section.review", { tabIndex: -1 }, this.pane.element, h("div.side", this.panel, h("p.keys", KEYS)), this.offerButton);
    this.element.addEventListener("keydown", (event) => this.press(event));
    // The keyboard goes through the doubtful rows first. The ranks are fixed now, so that deciding one moves no other.
    this.ranks = new Map(this.topRows.map((row) => [row.key, row.doubtful ? 0 : row.value ? 1 : 2]));
    this.element.addEventListener("shown", () => this.choose(this.order[0].key));
  }

  get topRows() {
    return this.sheet.groups.flatMap((group) => group.rows);
  }

  get rows() {
    return this.topRows.flatMap((row) => [row, ...row.parts]);
  }

  get row() {
    return this.rows.find((row) => row.key === this.key);
  }

  get order() {
    const rank = (row) => this.ranks.get(row.key) ?? 1;
    const shown = this.topRows.filter((row) => this.isShown(row)).toSorted((a, b) => rank(a) - rank(b));
    return shown.flatMap((row) => [row, ...this.shownParts(row)]);
  }

  isShown(row) {
    return this.showsEmpty || row.value || row.decided || !row.is_read || row.key === this.key || this.drafts.has(row.key);
  }

  // An item or a payment opens into its parts while one of them is chosen.
  shownParts(row) {
    return row.parts.some((part) => part.key === this.key || this.drafts.has(part.key)) ? row.parts : [];
  }

  inTurn(action) {
    this.queue = this.queue.then(action).catch((error) => toast(error.message));
  }

  choose(key, isEditing = false) {
    Object.assign(this, { key, selection: null });
    if (!this.row) this.key = this.order[0].key;
    this.isEditing = isEditing || this.drafts.has(this.key);
    this.offerButton.hidden = true;
    this.drawPanel();
    this.point(this.row.places);
    this.panel.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
    const editor = this.panel.querySelector(".editor");
    (editor ?? this.element).focus({ preventScroll: true });
    if (!this.drafts.has(this.key)) editor?.select?.();
  }

  edit() {
    if (this.row.parts.length) return this.choose(this.row.parts[0].key);
    if (!this.row.is_record) this.choose(this.key, true);
  }

  point(places) {
    const marks = this.topRows.flatMap((row) => row.places.map((place) => ({ ...place, tone: row.doubtful ? "doubtful" : "found" })));
    this.pane.draw(this.sheet, marks, places);
  }

  step(by) {
    const keys = this.order.map((row) => row.key);
    this.choose(keys.at((keys.indexOf(this.key) + by) % keys.length));
  }

  press(event) {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const inEditor = event.target.matches(".editor");
    if (!inEditor && event.target.matches("input")) return;
    if (event.key === "Enter" && event.target.matches("button, a")) return;
    const action = (inEditor ? this.editorKeys(event.target) : this.rowKeys())[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!action) return;
    event.preventDefault();
    if (inEditor) this.element.focus({ preventScroll: true }); // what follows is not typed into an editor that is closing
    this.inTurn(action);
  }

  editorKeys(editor) {
    const { key } = this;
    return {
      Enter: () => this.decide("correct", { text: editor.value }, 0, key),
      Escape: () => {
        this.drafts.delete(key);
        this.choose(key);
      },
    };
  }

  rowKeys() {
    return {
      ArrowDown: () => this.step(1),
      ArrowUp: () => this.step(-1),
      Enter: () => {
        if (this.selection && !getSelection().isCollapsed) return this.useSelection();
        if (this.row.is_record && !this.row.parts.length) return this.step(1);
        return this.row.is_read ? this.decide("confirm", {}, 1) : this.edit();
      },
      Escape: () => this.choose(this.key),
      Delete: () => this.decide(this.row.is_record ? "remove" : "correct"),
      e: () => this.edit(),
      n: () => this.openNext(),
    };
  }

  offer(selection) {
    this.selection = selection?.text.trim() && !this.row.is_record ? selection : null;
    this.offerButton.hidden = !this.selection;
    if (!this.selection) return;
    this.offerButton.textContent = `用作“${this.row.name}”（Enter）`;
    Object.assign(this.offerButton.style, { left: `${selection.rectangle.left}px`, top: `${selection.rectangle.bottom + 6}px` });
    this.element.focus({ preventScroll: true });
  }

  useSelection() {
    return this.decide("correct", { start: this.selection.start, end: this.selection.end });
  }

  async decide(action, content = {}, step = 0, key = this.key) {
    const who = document.querySelector("#who");
    if (!who.value.trim()) {
      who.focus();
      return toast("请先在右上角填上核对人的名字，修改记录要用");
    }
    const { id, revision } = this.sheet;
    const known = new Set(this.topRows.map((row) => row.key));
    try {
      this.sheet = await api(`contracts/${id}/decisions`, "POST", { key, action, revision, who: who.value.trim(), ...content });
    } catch (error) {
      toast(error.message);
      if (error.status === 409) [this.sheet, this.pane.characters] = [await api(`contracts/${id}/review`), null];
      return this.choose(this.key);
    }
    this.drafts.delete(key);
    const added = this.topRows.find((row) => !known.has(row.key));
    if (added) this.choose(added.parts[1].key);
    else if (this.row) this.step(step);
    else this.choose(this.order[0].key);
  }

  async openNext() {
    const { contracts } = await api("contracts?view=doubtful&descending=false&limit=500");
    const next = contracts.find((contract) => contract.id > this.sheet.id) ?? contracts.find((contract) => contract.id !== this.sheet.id);
    if (!next) return toast("没有别的待核对合同了");
    this.element.inert = true;
    location.hash = `review/${next.id}`;
    await new Promise(() => {}); // keys that are still waiting were meant for the next contract, and not for this one
  }

  async remove() {
    if (!confirm(`从台账里删除“${this.sheet.title}”？它的核对记录也会删除，无法恢复。`)) return;
    await api(`contracts/${this.sheet.id}?revision=${this.sheet.revision}`, "DELETE");
    location.hash = "ledger";
  }

  button(label, action) {
    const button = h("button", label);
    button.addEventListener("click", (event) => {
      event.stopPropagation();
      this.inTurn(action);
    });
    return button;
  }

  drawPanel() {
    const { sheet } = this;
    const toggleEmpty = (event) => {
      this.showsEmpty = event.target.checked;
      this.choose(this.key);
    };
    const drawGroup = (group) => {
      const rows = group.rows.filter((row) => this.isShown(row));
      const drawn = rows.map((row) => [this.drawRow(row), this.shownParts(row).map((part) => this.drawRow(part, "part"))]);
      return rows.length > 0 && h("div", h("h2", group.name), drawn);
    };
    fill(
      this.panel,
      h("h1", sheet.title, this.drawProgress()),
      h(
        "div.bar.quiet",
        h("a.grow", { href: `api/contracts/${sheet.id}/file`, title: "下载原文件" }, `${sheet.id} · ${sheet.source}`),
        h("label", h("input", { type: "checkbox", checked: this.showsEmpty, onchange: toggleEmpty }), "显示没读到的项目"),
      ),
      sheet.problems.map((problem) => h("p.finding.error", problem)),
      sheet.findings.map((finding) => this.drawFinding(finding)),
      sheet.groups.map(drawGroup),
      h("h2", "修改记录"),
      sheet.history.length ? h("ul.history", sheet.history.map(drawChange)) : h("p.quiet", "还没有人改过"),
      h("button.danger", { onclick: () => this.remove() }, "删除这份合同"),
    );
  }

  drawProgress() {
    const doubtful = this.topRows.filter((row) => row.doubtful).length;
    if (doubtful) return tag(`${doubtful} 项待核对`, "doubtful");
    return this.topRows.some((row) => row.is_read && row.value) ? tag("没有待核对项", "good") : tag("什么也没读到", "bad");
  }

  drawFinding({ key, severity, level, message, provision, dismissed, places }) {
    return h(
      `p.finding.${dismissed ? "dismissed" : severity}`,
      { onclick: () => this.point(places) },
      this.button(dismissed ? "恢复" : "忽略", () => this.decide(dismissed ? "reset" : "dismiss", {}, 0, key)),
      h("b", dismissed ? "已忽略" : level),
      message,
      h("small", provision),
    );
  }

  drawRow(row, style = "") {
    const isChosen = row.key === this.key;
    const isEditing = isChosen && this.isEditing;
    const isRemoved = row.is_record && !row.parts.length;
    const isChecked = row.decided && row.is_read && !row.doubtful && !isRemoved;
    const unsaved = this.drafts.has(row.key) && tag(`“${this.drafts.get(row.key)}”还没保存`, "bad");
    const actions = [
      row.is_read && !isChecked && !isRemoved && this.button("确认", () => this.decide("confirm", {}, 1)),
      !isRemoved && this.button("修改", () => this.edit()),
      row.parts.length > 0 && this.button("删除", () => this.decide("remove")),
      row.decided && style !== "part" && this.button("撤销", () => this.decide("reset")),
    ];
    const onclick = () => {
      if (isEditing) return;
      this.inTurn(() => (isChosen ? this.edit() : this.choose(row.key, !row.is_read)));
    };
    const element = h(
      `div.row.${style}.${isChosen ? "chosen" : ""}.${row.doubtful ? "doubtful" : ""}`,
      { onclick },
      h("span.name", row.name),
      isEditing ? this.drawEditor(row) : h("span.value", row.value, isChecked && h("i", { title: "已由人确认" }, "✓"), unsaved),
      isChosen && !isEditing && actions,
    );
    element.dataset.key = row.key;
    return element;
  }

  // Neither kind saves until Enter is pressed or 保存 is clicked.
  drawEditor(row) {
    const options = ["", ...row.choices].map((choice) => h("option", { value: choice }, choice));
    const placeholder = `${row.example && `如 ${row.example}。`}Enter 保存，Esc 取消`;
    const editor = row.choices.length ? h("select.editor", options) : h("input.editor", { placeholder });
    editor.value = this.drafts.get(row.key) ?? row.value;
    editor.addEventListener("input", () => this.drafts.set(row.key, editor.value));
    return [editor, this.button("保存", this.editorKeys(editor).Enter)];
  }
}

function drawChange({ at, who, action, name, before, after }) {
  const values = before === after ? after : `${before || "（空）"} → ${after || "（空）"}`;
  return h("li", h("small", `${at.slice(0, 16).replace("T", " ")}　${who}`), `${action}${name}`, values && `：${values}`);
}
