// Reads a report as its consumers do, and prints what they would make of it as JSON.
// Usage: node inspect.js json|sarif|markdown|html FILE
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { pathToFileURL } from "node:url";

const require = createRequire(import.meta.url);
const [format, file] = process.argv.slice(2);
const text = readFileSync(file, "utf8");

function schemaErrors(Ajv, schemaFile) {
  // One of SARIF's patterns is not valid in Unicode mode.
  const ajv = require("ajv-formats")(new Ajv({ strict: false, allErrors: true, unicodeRegExp: false }));
  const validate = ajv.compile(require(schemaFile));
  return validate(JSON.parse(text)) ? [] : validate.errors;
}

async function inBrowser() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await require("playwright-core").chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(file).href);
    const shownVerdicts = () => page.locator(".badge:visible").allTextContents();
    const seen = { atFirst: await shownVerdicts() };
    await page.check("#show-detected");
    await page.locator(".mutant.detected summary").first().click();
    seen.text = await page.locator("body").innerText();
    await page.uncheck("#show-live");
    await page.check("#show-left-out");
    seen.filtered = await shownVerdicts();
    seen.liveMarks = await page.locator("mark.live").allTextContents();
    seen.lines = await page.locator(".line").allTextContents();
    seen.foreignElements = await page.locator("script, img, iframe, link, [onerror]").count();
    return { ...seen, requests: requests.length };
  } finally {
    await browser.close();
  }
}

const inspections = {
  json: () => schemaErrors(require("ajv"), "mutation-testing-report-schema/mutation-testing-report-schema.json"),
  sarif: () => schemaErrors(require("ajv-draft-04"), "@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"),
  markdown: () => require("markdown-it")({ html: true, linkify: true }).render(text),
  html: inBrowser,
};
process.stdout.write(JSON.stringify(await inspections[format]()));
