// Light or dark: as JupyterLab or VS Code has it, or else as the system does.

export function followTheme(element) {
  const system = matchMedia("(prefers-color-scheme: dark)");

  function update() {
    const { jpThemeLight, vscodeThemeKind } = document.body.dataset;
    const hosted = jpThemeLight ? jpThemeLight === "false" : vscodeThemeKind && !vscodeThemeKind.includes("light");
    element.classList.toggle("dark", hosted ?? system.matches);
  }

  const observer = new MutationObserver(update);
  observer.observe(document.body, { attributeFilter: ["data-jp-theme-light", "data-vscode-theme-kind"] });
  system.addEventListener("change", update);
  update();
  return () => {
    observer.disconnect();
    system.removeEventListener("change", update);
  };
}
