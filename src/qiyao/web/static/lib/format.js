// Amounts and dates as a clerk reads them. An amount stays text, so that no fen is lost.

/**
 * `USD 12,500.00`, and yuan without a currency.
 * @param {string | null} amount
 * @param {string | null} [currency]
 */
export function money(amount, currency) {
  if (amount === null) return "";
  const [whole, places = ""] = amount.split(".");
  const figures = `${whole.replace(/\B(?=(\d{3})+$)/g, ",")}.${places.padEnd(2, "0")}`;
  return currency && currency !== "CNY" ? `${currency} ${figures}` : figures;
}

/** In the local time zone, as `2025-04-17`. */
export function today() {
  const now = new Date();
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/**
 * Negative for a day that has passed.
 * @param {string} date
 */
export function daysUntil(date) {
  return Math.round((Date.parse(date) - Date.parse(today())) / 86_400_000);
}

/** @param {string} date */
export function relativeDay(date) {
  const days = daysUntil(date);
  if (days === 0) return "今天";
  return days > 0 ? `${days} 天后` : `已过 ${-days} 天`;
}

/** @param {string} time as `2025-04-17T09:30:00+08:00` */
export function minuteOf(time) {
  return time.slice(0, 16).replace("T", " ");
}

/** @param {string} path */
export function fileName(path) {
  return path.split(/[\\/]/).at(-1) ?? path;
}
