// What only this tab knows, kept through a reload. A browser may refuse storage, and then the tab just forgets.

type Setting = "muted" | "selection" | "loopSeconds";

export function recall(setting: Setting): string {
  try {
    return sessionStorage.getItem(setting) ?? "";
  } catch {
    return "";
  }
}

export function remember(setting: Setting, value: string): void {
  try {
    sessionStorage.setItem(setting, value);
  } catch {
    // See above.
  }
}
