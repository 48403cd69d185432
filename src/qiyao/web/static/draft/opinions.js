// The opinions on a draft, the gravest first. The document marks the places of all, and points at the chosen one's.
import { fill, h } from "../lib/dom.js";
import { button } from "../parts/controls.js";
import { tag } from "../parts/layout.js";
import { toast } from "../parts/toast.js";

const TONES = /** @type {const} */ ({ error: "bad", warning: "doubtful", note: "info" });

export class OpinionList {
  element = h("div.panel.opinions", { tabIndex: -1 });
  /** @type {Api<"Opinion">[]} */
  #opinions = [];
  /** @type {HTMLElement[]} one for each opinion */
  #cards = [];
  #chosen = 0;
  #place = 0;
  #pane;
  #disclaimer;

  /**
   * @param {import("../document/pane.js").DocumentPane} pane
   * @param {string} disclaimer
   */
  constructor(pane, disclaimer) {
    this.#pane = pane;
    this.#disclaimer = disclaimer;
  }

  /** @param {Api<"SideReview"> | undefined} review */
  show(review) {
    this.#opinions = review?.opinions ?? [];
    this.#cards = this.#opinions.map((opinion, index) => this.#card(opinion, index));
    const content = review && [h("h2", { role: "status" }, review.summary), unjudgedNotice(review.unjudged)];
    fill(this.element, content, this.#cards, h("small", this.#disclaimer));
    this.#pane.markValues(
      this.#opinions.map(({ severity, quotations }) => ({
        doubtful: severity !== "note",
        places: quotations.map(({ place }) => place),
      })),
    );
    this.#choose(0);
    this.element.scrollTop = 0;
  }

  focus() {
    (this.#cards[this.#chosen] ?? this.element).focus({ preventScroll: true });
  }

  /** @param {1 | -1} step */
  step(step) {
    const card = this.#cards[this.#chosen + step];
    if (!card) return this.element.scrollBy(0, (step * this.element.clientHeight) / 2); // to what stands around them
    this.#choose(this.#chosen + step);
    this.focus();
    card.scrollIntoView({ block: "nearest" });
  }

  nextPlace() {
    const count = this.#opinions[this.#chosen]?.quotations.length;
    if (count) this.#choose(this.#chosen, (this.#place + 1) % count);
  }

  copy() {
    const wording = this.#cards[this.#chosen]?.querySelector(".suggestion p");
    if (!wording) return toast("这一条没有建议的写法", "bad");
    // `navigator.clipboard` is missing where colleagues reach the page by plain HTTP.
    getSelection()?.selectAllChildren(wording);
    if (document.execCommand("copy")) toast("已复制建议的写法");
    else toast("没有复制成功。文字已经选中，请按 Ctrl+C", "bad");
  }

  /**
   * @param {number} index
   * @param {number} [place] which of its places to go to
   */
  #choose(index, place = 0) {
    [this.#chosen, this.#place] = [index, place];
    for (const [other, card] of this.#cards.entries()) card.ariaCurrent = other === index ? "true" : null;
    const quotation = this.#opinions[index]?.quotations[place];
    this.#pane.pointAt(quotation ? [quotation.place] : []);
  }

  /**
   * @param {Api<"Opinion">} opinion
   * @param {number} index
   */
  #card({ severity, level, name, message, doubt, provision, suggestion, quotations }, index) {
    const quotes = quotations.map(({ words, where }, place) =>
      h("blockquote", { on: { click: () => this.#choose(index, place) } }, words, where && h("small", where)),
    );
    const choose = () => index === this.#chosen || this.#choose(index);
    const copy = button("复制", () => this.copy(), "small");
    return h(
      `article.opinion.${severity}`,
      { tabIndex: 0, on: { focusin: choose, pointerdown: choose } },
      h("h3.bar.tight", tag(level, TONES[severity]), name),
      h("p", message),
      doubt && h("p.doubt", doubt),
      quotes,
      provision && h("small", `参见：${provision}`),
      suggestion && h("div.suggestion.bar", h("div.grow", h("small", "建议的写法"), h("p", suggestion)), copy),
    );
  }
}

/** @param {string[]} reasons */
function unjudgedNotice(reasons) {
  const lines = reasons.map((reason) => h("li", reason));
  return lines.length > 0 && h("div.notice.doubtful", h("b", "没能判断的，请人工核对"), h("ul", lines));
}
