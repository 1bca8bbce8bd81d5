// node validate.js FILE.glb: prints the Khronos validator's errors and warnings as JSON.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const report = await validator.validateBytes(new Uint8Array(readFileSync(process.argv[2])), { maxIssues: 0 });
const messages = (severity) =>
  report.issues.messages
    .filter((issue) => issue.severity === severity)
    .map((issue) => `${issue.code} at ${issue.pointer ?? issue.offset}: ${issue.message}`);
console.log(JSON.stringify({ errors: messages(0), warnings: messages(1) }));
