"""Converts a directory of .wast scripts, and keeps the result for as long as it is current."""

import hashlib
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
CONVERTER = HERE / "wast-to-json.mjs"
MANIFESTS = [HERE / "package.json", HERE / "package-lock.json"]


def cached(directory, inputs, fill):
    """Empties the directory and calls `fill`, unless that last succeeded with these inputs."""
    digest = hashlib.sha256()
    for path in inputs:
        digest.update(path.name.encode() + b"\0" + path.read_bytes())
    stamp = directory / "stamp"
    if not stamp.exists() or stamp.read_text() != digest.hexdigest():
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir(parents=True)
        fill(directory)
        stamp.write_text(digest.hexdigest())
    return directory


def convert(scripts, cache, log):
    """Returns the JSON files for scripts of one directory. The tools write to the file `log`."""

    def run(*command, cwd=None):
        subprocess.run(command, cwd=cwd, stdout=log, stderr=log, check=True)

    def install_assembler(directory):
        for manifest in MANIFESTS:
            shutil.copyfile(manifest, directory / manifest.name)
        run("npm", "ci", "--ignore-scripts", "--omit=optional", "--no-audit", cwd=directory)

    def run_converter(directory):
        assembler = cached(cache / "assembler", MANIFESTS, install_assembler)
        run("node", CONVERTER, assembler, directory, *scripts)

    inputs = [CONVERTER, *MANIFESTS, *scripts]
    converted = cached(cache / scripts[0].parent.name, inputs, run_converter)
    return [converted / f"{script.stem}.json" for script in scripts]
