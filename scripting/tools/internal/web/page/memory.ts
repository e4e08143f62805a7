// What only this tab knows, kept through a reload. A browser may refuse storage, and then the tab just forgets.

type Setting = "muted" | "selection" | "loopSeconds" | "draft" | "folded";

/** Folds outlast the tab, since each run of the sandbox opens a new one. */
function storageFor(setting: Setting): Storage {
  return setting === "folded" ? localStorage : sessionStorage;
}

export function recall(setting: Setting): string {
  try {
    return storageFor(setting).getItem(setting) ?? "";
  } catch {
    return "";
  }
}

export function remember(setting: Setting, value: string): void {
  try {
    storageFor(setting).setItem(setting, value);
  } catch {
    // See above.
  }
}
