import { execFileSync } from "node:child_process";
import { PHOTOS, program, ROOT } from "./site";

export default function drawPhotos() {
  execFileSync(program("python"), ["-m", "tests.web.photos", PHOTOS], { cwd: ROOT });
}
