// The server's words can quote the user's files, in which VS Code must find no markup.

/** A notification would turn `[text](command:...)` into a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** A lens, a menu and the status bar would turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([A-Za-z0-9-]+(~[A-Za-z]+)?\)/g, "\\$&");
}
