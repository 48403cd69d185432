// The company's rules for reviewing, which the ledger keeps as one file.
import { fetchOk, formOf, messageOf, post, remove, url } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { button, downloadLink, filePicker } from "../parts/controls.js";
import { openDialog } from "../parts/dialog.js";
import { card } from "../parts/layout.js";
import { toast } from "../parts/toast.js";

/** @param {string | null} kept */
export function reviewRulesCard(kept) {
  const [body, status] = [h("div.card-body"), h("p.notice", { role: "alert", hidden: true })];
  /** @param {File} file */
  const save = async (file) => {
    Object.assign(status, { hidden: false, className: "notice info", textContent: "正在按规则审查台账里的合同…" });
    try {
      changed(await post("settings/rules", formOf({ file })), "已保存，台账里的合同都按它审查过了");
    } catch (error) {
      Object.assign(status, { className: "notice bad", textContent: messageOf(error) }); // it stays while the file is mended
    }
  };
  const saveDefaults = async () => {
    const content = await (await fetchOk(url("settings/rules"))).blob();
    await save(new File([content], "审查规则.toml"));
  };
  const askToRemove = () =>
    openDialog({
      title: "去掉审查规则？",
      body: h("p", "按它提出的意见也会从各份合同上去掉。"),
      action: "去掉",
      isDangerous: true,
      submit: async () => changed(await remove("settings/rules"), "已去掉审查规则"),
    });
  /** @param {string | null} text */
  const show = (text) => {
    const pick = filePicker(text === null ? "选择规则文件" : "换一个规则文件", ([file]) => save(file));
    const other = text === null ? button("就用默认的规则", saveDefaults) : button("去掉规则", askToRemove);
    const shown =
      text === null
        ? h("p.quiet", "还没有规则。可以下载默认的一份，用记事本改好再选它。")
        : h("pre.rules", { tabIndex: 0 }, text);
    fill(body, shown, status, h("div.bar", pick, other, downloadLink("下载来修改", url("settings/rules"))));
  };
  /** @type {(settings: Api<"Settings">, message: string) => void} */
  const changed = (settings, message) => {
    status.hidden = true;
    show(settings.review_rules);
    body.querySelector("button")?.focus();
    toast(message);
  };
  show(kept);
  return card({ title: "审查规则", about: "有了规则，台账里的每份合同都按它审查。审查草稿时也用它。" }, body);
}
