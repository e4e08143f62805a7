// The debugger itself is the dap command of sandbox, and this only starts it.
// It is JavaScript so that the extension needs no build.
const fs = require("node:fs");
const path = require("node:path");
const vscode = require("vscode");

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("filbert", { createDebugAdapterDescriptor }),
    vscode.debug.registerDebugConfigurationProvider("filbert", { resolveDebugConfiguration }),
    vscode.commands.registerCommand("filbert.askForAddress", askForAddress),
  );
};

/** @param {vscode.DebugSession} session */
function createDebugAdapterDescriptor(session) {
  const folder = session.workspaceFolder?.uri;
  const name = vscode.workspace.getConfiguration("filbert", folder).get("program", "sandbox");
  const program = findProgram(name, folder?.fsPath ?? "");
  if (!program) {
    throw new Error(`Cannot find the program "${name}". Put it on the PATH, or give its path in the setting filbert.program.`);
  }
  return new vscode.DebugAdapterExecutable(program, ["dap"], { cwd: folder?.fsPath });
}

/**
 * Looks for a program as a shell does. VS Code's own message for a missing one does not say what to do.
 * @param {string} name
 * @param {string} workspace
 */
function findProgram(name, workspace) {
  const folders = name === path.basename(name) ? (process.env.PATH ?? "").split(path.delimiter) : [workspace];
  return folders
    .flatMap((folder) => [path.resolve(folder, name), path.resolve(folder, `${name}.exe`)])
    .find((file) => fs.existsSync(file) && fs.statSync(file).isFile());
}

/**
 * With no launch.json the configuration is empty, and the open folder is played.
 * @param {vscode.WorkspaceFolder | undefined} folder
 * @param {vscode.DebugConfiguration} configuration
 */
function resolveDebugConfiguration(folder, configuration) {
  if (configuration.request || !folder) return configuration;
  return { ...configuration, type: "filbert", request: "launch", name: "Play", project: folder.uri.fsPath };
}

function askForAddress() {
  return vscode.window.showInputBox({
    prompt: "The address that the running game printed",
    placeHolder: "http://127.0.0.1:7373/?token=…",
    ignoreFocusOut: true, // it has to be copied from a terminal
  });
}
