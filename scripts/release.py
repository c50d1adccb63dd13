#!/usr/bin/env python3
"""Make a release archive: the program, its models, the licences and the manual, to be unpacked anywhere."""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
LICENCE_FILES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")


def output(*command: str | Path, home: Path | None = None) -> str:
    environment = os.environ | ({"CORBEL_HOME": str(home)} if home else {})
    return subprocess.run(command, cwd=ROOT, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def build(features: list[str]) -> Path:
    """Build for this machine, and return the program."""
    messages = output("cargo", "build", "--release", "--locked", "--message-format=json-render-diagnostics", *features)
    return Path(next(found for line in messages.splitlines() if (found := json.loads(line).get("executable"))))


def notices(packages: list[dict[str, Any]]) -> str:
    """Every library's licence, with each text once under the libraries that share it."""
    users: dict[str, list[str]] = {}
    for package in packages:
        folder = Path(package["manifest_path"]).parent
        files = [
            path for path in sorted(folder.iterdir()) if path.is_file() and path.name.upper().startswith(LICENCE_FILES)
        ]
        texts = [path.read_text(encoding="utf-8", errors="replace").strip() for path in files]
        for text in texts or ["These libraries ship no licence text; each is under the licence named beside it."]:
            users.setdefault(text, []).append(f"{package['name']} {package['version']} ({package['license']})")
    return "".join(f"{'=' * 79}\n" + "\n".join(names) + f"\n\n{text}\n\n" for text, names in users.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "target/release-archive", help="where the archive goes")
    parser.add_argument("--program", type=Path, help="a built program to pack, in place of a new release build")
    parser.add_argument("--no-download", action="store_true", help="build the program without an HTTP client")
    parser.add_argument("--agent", action="store_true", help="include the agent model too; it must be installed")
    arguments = parser.parse_args()

    features = ["--no-default-features"] if arguments.no_download else []
    program = arguments.program.resolve() if arguments.program else build(features)
    host = output("rustc", "--print", "host-tuple").strip()
    metadata = json.loads(
        output("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", host, *features)
    )
    name = f"{output(program, '--version').strip().replace(' ', '-')}-{host}"

    with tempfile.TemporaryDirectory() as scratch:
        folder, bundle = Path(scratch, name), Path(scratch, "models.tar")
        shutil.copytree(ROOT / "docs", folder / "docs")
        for path in [program, *ROOT.glob("*.md"), *ROOT.glob("LICENSE-*")]:
            shutil.copy2(path, folder)
        shutil.copytree(ROOT / "assets/fonts", folder / "font-licence", ignore=shutil.ignore_patterns("*.ttf", "*.otf"))
        libraries = [package for package in metadata["packages"] if package["name"] != "corbel"]
        (folder / "THIRD-PARTY.txt").write_text(notices(libraries), encoding="utf-8")

        # The bundle is imported where the program looks for a shared folder, so that it runs as unpacked.
        output(program, "model", "pull", "quick")
        output(program, "model", "export", bundle, *([] if arguments.agent else ["--only", "quick"]))
        output(program, "model", "import", bundle, home=folder / "corbel-shared")
        shutil.rmtree(folder / "corbel-shared/locks", ignore_errors=True)

        kind = "zip" if "windows" in host else "gztar"
        archive = Path(shutil.make_archive(str(arguments.out.resolve() / name), kind, scratch, name))
    with archive.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    Path(f"{archive}.sha256").write_text(f"{digest}  {archive.name}\n")
    print(archive)


if __name__ == "__main__":
    main()
