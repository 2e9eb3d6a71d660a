// Writes out the cell libraries that the yosys package keeps in a JavaScript module.
// usage: node unpack-yosys-share.mjs RESOURCES.mjs DIRECTORY
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [resources, directory] = process.argv.slice(2);
const { filesystem } = await import(pathToFileURL(resources));
for (const [name, content] of Object.entries(filesystem.share)) {
  if (typeof content === "string") writeFileSync(join(directory, name), content);
}
