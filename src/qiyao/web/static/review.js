// One contract side by side with its fields.
import { api, fill, h, select, table, tag, toast } from "./common.js";
import { DocumentPane } from "./document.js";

const KEYS = "↑↓ 切换　Enter 确认　E 修改　Delete 清空　N 下一份待核对　在原文里选中文字可直接改正";

export async function reviewView(id) {
  const [sheet, pageSizes] = await Promise.all([api(`contracts/${id}/review`), api(`contracts/${id}/pages`)]);
  return new Review(sheet, pageSizes).element;
}

class Review {
  constructor(sheet, pageSizes) {
    this.sheet = sheet;
    this.pane = new DocumentPane(sheet.id, pageSizes, (selection) => this.offer(selection));
    [this.panel, this.offerButton] = [h("div.panel"), h("button.primary.offer", { hidden: true })];
    this.element = h("section.review", { tabIndex: -1, onkeydown: (event) => this.press(event) }, this.pane.element, h("div.side", this.panel, h("p.keys", KEYS)), this.offerButton);
    // The keyboard goes through the doubtful rows first. The order is fixed now, so that deciding one moves no other.
    const rank = (row) => (row.doubtful ? 0 : row.value ? 1 : 2);
    this.order = this.rows.toSorted((a, b) => rank(a) - rank(b)).map((row) => row.key);
    this.element.addEventListener("shown", () => this.choose(this.order[0]));
  }

  get rows() {
    return this.sheet.groups.flatMap((group) => group.rows);
  }

  get row() {
    return this.rows.find((row) => row.key === this.key);
  }

  choose(key, isEditing = false) {
    Object.assign(this, { key, isEditing, selection: null });
    this.offerButton.hidden = true;
    this.drawPanel();
    this.point(this.row.places);
    this.panel.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
    const editor = this.panel.querySelector(".editor");
    (editor ?? this.element).focus({ preventScroll: true });
    editor?.select?.();
  }

  point(places) {
    const marks = this.rows.flatMap((row) => row.places.map((place) => ({ ...place, tone: row.doubtful ? "doubtful" : "found" })));
    this.pane.draw(this.sheet, marks, places);
  }

  step(by) {
    const isShown = (key) => key === this.key || this.isShown(this.rows.find((row) => row.key === key));
    const order = this.order.filter(isShown);
    this.choose(order.at((order.indexOf(this.key) + by) % order.length));
  }

  isShown(row) {
    return this.showsEmpty || row.value || row.decided || !row.is_read || row.key === this.key;
  }

  press(event) {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Escape") return this.choose(this.key);
    if (event.target.matches("input, select") || (event.key === "Enter" && event.target.matches("button, a, summary"))) return;
    const actions = {
      ArrowDown: () => this.step(1),
      ArrowUp: () => this.step(-1),
      Enter: () => (this.selection ? this.useSelection() : this.row.is_read ? this.decide("confirm", {}, 1) : this.choose(this.key, true)),
      e: () => this.choose(this.key, true),
      Delete: () => this.decide("correct"),
      n: () => this.openNext(),
    };
    const action = actions[event.key] ?? actions[event.key.toLowerCase()];
    if (action) {
      event.preventDefault();
      action();
    }
  }

  offer(selection) {
    this.selection = selection?.text.trim() ? selection : null;
    this.offerButton.hidden = !this.selection;
    if (!this.selection) return;
    Object.assign(this.offerButton, { textContent: `用作“${this.row.name}”（Enter）`, onclick: () => this.useSelection() });
    Object.assign(this.offerButton.style, { left: `${selection.rectangle.left}px`, top: `${selection.rectangle.bottom + 6}px` });
  }

  useSelection() {
    return this.decide("correct", { start: this.selection.start, end: this.selection.end });
  }

  async decide(action, content = {}, step = 0) {
    const who = document.querySelector("#who");
    if (!who.value.trim()) {
      who.focus();
      return toast("请先在右上角填上核对人的名字，修改记录要用");
    }
    if (this.isSaving) return;
    this.isSaving = true;
    const { id, revision } = this.sheet;
    try {
      this.sheet = await api(`contracts/${id}/decisions`, "POST", { key: this.key, action, revision, who: who.value.trim(), ...content });
      this.step(step);
    } catch (error) {
      toast(error.message);
      if (error.status !== 409) return;
      [this.sheet, this.pane.characters] = [await api(`contracts/${id}/review`), null];
      this.choose(this.key);
    } finally {
      this.isSaving = false;
    }
  }

  async openNext() {
    const { contracts } = await api("contracts?view=doubtful&descending=false&limit=500");
    const next = contracts.find((contract) => contract.id > this.sheet.id) ?? contracts.find((contract) => contract.id !== this.sheet.id);
    if (next) location.hash = `review/${next.id}`;
    else toast("没有别的待核对合同了");
  }

  async remove() {
    if (!confirm(`从台账里删除“${this.sheet.title}”？它的核对记录也会删除，无法恢复。`)) return;
    await api(`contracts/${this.sheet.id}?revision=${this.sheet.revision}`, "DELETE");
    location.hash = "ledger";
  }

  drawPanel() {
    const { sheet } = this;
    const doubtful = this.rows.filter((row) => row.doubtful).length;
    const toggleEmpty = (event) => {
      this.showsEmpty = event.target.checked;
      this.choose(this.key);
    };
    fill(
      this.panel,
      h("h1", sheet.title, doubtful ? tag(`${doubtful} 项待核对`, "doubtful") : tag("没有待核对项", "good")),
      h(
        "div.bar.quiet",
        h("a.grow", { href: `api/contracts/${sheet.id}/file`, title: "下载原文件" }, `${sheet.id} · ${sheet.source}`),
        h("label", h("input", { type: "checkbox", checked: this.showsEmpty, onchange: toggleEmpty }), "显示没读到的项目"),
      ),
      sheet.problems.map((problem) => h("p.finding.error", problem)),
      sheet.findings.map((finding) =>
        h(`p.finding.${finding.severity}`, { onclick: () => this.point(finding.places) }, h("b", finding.level), finding.message, h("small", finding.provision)),
      ),
      sheet.groups.map((group) => [h("h2", group.name), group.rows.filter((row) => this.isShown(row)).map((row) => this.drawRow(row))]),
      sheet.tables.filter(({ rows }) => rows.length).map((found) => [h("h2", `${found.name}（按规则读取）`), this.drawTable(found)]),
      h("h2", "修改记录"),
      sheet.history.length ? h("ul.history", sheet.history.map(drawChange)) : h("p.quiet", "还没有人改过"),
      h("button.danger", { onclick: () => this.remove() }, "删除这份合同"),
    );
  }

  drawRow(row) {
    const isChosen = row.key === this.key;
    const button = (label, onclick) => h("button", { onclick: (event) => (event.stopPropagation(), onclick()) }, label);
    const actions = [
      row.is_read && !row.decided && button("确认", () => this.decide("confirm", {}, 1)),
      button("修改", () => this.choose(row.key, true)),
      row.decided && button("撤销", () => this.decide("reset")),
    ];
    const isEditing = isChosen && this.isEditing;
    const element = h(
      `div.row.${isChosen ? "chosen" : ""}.${row.doubtful ? "doubtful" : ""}`,
      { onclick: () => isEditing || this.choose(row.key, isChosen || !row.is_read) },
      h("span.name", row.name),
      isEditing ? this.drawEditor(row) : h("span.value", row.value, row.decided && row.is_read && h("i", { title: "已由人确认" }, "✓")),
      isChosen && !isEditing && actions,
    );
    element.dataset.key = row.key;
    return element;
  }

  drawEditor(row) {
    const save = (text) => this.decide("correct", { text });
    const choices = Object.fromEntries(["", ...row.choices].map((choice) => [choice, choice]));
    const input = h("input", { value: row.value, placeholder: "Enter 保存，Esc 取消" });
    input.onkeydown = (event) => event.key === "Enter" && !event.isComposing && save(input.value);
    return Object.assign(row.choices.length ? select(choices, row.value, save) : input, { className: "editor" });
  }

  drawTable({ headers, rows }) {
    const isUsed = (_, column) => rows.some((row) => row.cells[column]);
    const draw = (row) => h("tr.clickable", { onclick: () => this.point(row.places) }, row.cells.filter(isUsed).map((cell) => h("td", cell)));
    return table(headers.filter(isUsed), rows.map(draw));
  }
}

function drawChange({ at, who, action, name, before, after }) {
  const values = before === after ? after : `${before || "（空）"} → ${after || "（空）"}`;
  return h("li", h("small", `${at.slice(0, 16).replace("T", " ")}　${who}`), `${action}${name}`, values && `：${values}`);
}
