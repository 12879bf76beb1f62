"""Update output/site or output/slides, in which users keep files of their own, such as .git."""

import json
from contextlib import ExitStack, suppress
from hashlib import sha256
from pathlib import Path

from ..files import FileChangedError, find_unused_path, read_if_exists, stage_file, write_new_file

MANIFEST_NAME = ".generated.json"  # maps each generated file's relative path to its checksum


def update_output_directory(build_directory: Path, output_directory: Path) -> None:
    """Copy a finished build, and delete the stale files of the previous one: all or nothing.

    Only files that match the manifest are deleted. Any other file that the build needs to
    replace is first copied to a backup directory.
    """
    generated = {
        path.relative_to(build_directory).as_posix(): path.read_bytes()
        for path in sorted(build_directory.rglob("*"))
        if path.is_file()
    }
    previous_checksums = _read_manifest(output_directory)
    checksums = {name: sha256(content).hexdigest() for name, content in generated.items()}
    generated[MANIFEST_NAME] = json.dumps(checksums, indent=0).encode()

    changes: dict[Path, tuple[bytes | None, bytes | None]] = {}
    user_files: dict[str, bytes] = {}
    for name in [*generated, *previous_checksums.keys() - generated.keys()]:
        path = output_directory / name
        if name not in generated and (path.is_symlink() or not path.is_file()):
            continue
        old, new = read_if_exists(path), generated.get(name)
        is_generated = sha256(old or b"").hexdigest() == previous_checksums.get(name)
        if old == new or (new is None and not is_generated):
            continue
        if old and not is_generated and name != MANIFEST_NAME:
            user_files[name] = old
        changes[path.resolve()] = old, new

    if user_files:
        _back_up_files(user_files, output_directory)
    try:
        _apply_changes(changes)
    finally:
        for path in changes:
            _remove_empty_parents(path, output_directory.resolve())


def _read_manifest(output_directory: Path) -> dict[str, str]:
    root = output_directory.resolve()
    try:
        manifest = json.loads((root / MANIFEST_NAME).read_bytes())
        return {n: c for n, c in manifest.items() if (root / n).resolve().is_relative_to(root)}
    except FileNotFoundError, ValueError, AttributeError:
        return {}


def _back_up_files(files: dict[str, bytes], output_directory: Path) -> None:
    backup_directory = find_unused_path(
        output_directory.with_name(f"{output_directory.name}-backup")
    )
    for name, content in files.items():
        (backup_directory / name).parent.mkdir(parents=True, exist_ok=True)
        mode = (output_directory / name).stat().st_mode & 0o777
        write_new_file(backup_directory / name, content, mode)
    print(
        f"{len(files)} of the files to replace in {output_directory} were edited, or are not "
        f"recorded as generated. Copies are in {backup_directory}."
    )


def _apply_changes(changes: dict[Path, tuple[bytes | None, bytes | None]]) -> None:
    """Take each path from its old content to its new, where None means no file."""
    with ExitStack() as cleanup, ExitStack() as rollback:

        def stage_content(path: Path, content: bytes | None) -> Path | None:
            path.parent.mkdir(parents=True, exist_ok=True)
            return None if content is None else cleanup.enter_context(stage_file(path, content))

        # With both versions staged, neither the update nor its rollback needs disk space.
        staged = {path: [stage_content(path, c) for c in pair] for path, pair in changes.items()}
        for path, (old_file, new_file) in staged.items():
            if read_if_exists(path) != changes[path][0]:
                raise FileChangedError(path)
            rollback.callback(_replace_or_delete, path, old_file)
            _replace_or_delete(path, new_file)
        rollback.pop_all()


def _replace_or_delete(path: Path, staged: Path | None) -> None:
    if staged:
        staged.replace(path)
    else:
        path.unlink(missing_ok=True)


def _remove_empty_parents(path: Path, root: Path) -> None:
    with suppress(OSError):  # rmdir fails at the first directory that is not empty
        for parent in path.parents:
            if root in parent.parents:
                parent.rmdir()
