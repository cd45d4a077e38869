"""Builds the C library for each target, lays it out with pkg-config and CMake files, and makes the Unity package.

OUT/TARGET is a prefix to install or to point CMake at. OUT/unity has the libraries of every target that is in OUT,
also those that were copied there from other machines.
"""

import argparse
import os
import re
import shutil
import subprocess
from pathlib import Path

import unity_meta

ROOT = Path(__file__).resolve().parent.parent
FEATURES = ["models", "llm", "devices", "sample"]
# For each target: its folder among Unity's plug-ins, Unity's names for its platform and CPU, and the editor's system.
UNITY = {
    "x86_64-unknown-linux-gnu": ("Linux/x86_64", "Standalone: Linux64", "x86_64", "Linux"),
    "x86_64-pc-windows-msvc": ("Windows/x86_64", "Standalone: Win64", "x86_64", "Windows"),
    "universal-apple-darwin": ("macOS", "Standalone: OSXUniversal", "AnyCPU", "OSX"),
    "aarch64-apple-darwin": ("macOS", "Standalone: OSXUniversal", "ARM64", "OSX"),
    "aarch64-linux-android": ("Android/arm64-v8a", "Android: Android", "ARM64", None),
    "x86_64-linux-android": ("Android/x86_64", "Android: Android", "X86_64", None),
    "aarch64-apple-ios": ("iOS", "iPhone: iOS", "AnyCPU", None),
}
SHARED = ["libtapsight.so", "libtapsight.dylib", "tapsight.dll"]
STATIC = ["libtapsight.a", "tapsight.lib"]
# The oldest that Unity 2022.3 builds for.
ANDROID_API = 22


def build(target: str, features: list[str], profile: str, static_only: bool) -> tuple[list[Path], str]:
    """The libraries, and what a program that links the static one must also link."""
    kinds = "staticlib" if static_only or target.endswith("-ios") else "cdylib,staticlib"
    command = ["cargo", "rustc", "--locked", "-p", "tapsight-ffi", "--lib", "--profile", profile, "--target", target]
    command += ["--no-default-features", "--features", ",".join(features), "--crate-type", kinds, "--color", "never"]
    if "android" in target and not static_only:
        command += ["--config", f"target.{target}.linker='{android_linker(target)}'"]
    print(f"building {target}", flush=True)
    done = subprocess.run(
        [*command, "--", "--print", "native-static-libs"], cwd=ROOT, stderr=subprocess.PIPE, text=True
    )
    needs = re.search("native-static-libs: (.*)", done.stderr)
    if done.returncode or not needs:
        raise SystemExit(done.stderr)
    folder = ROOT / os.environ.get("CARGO_TARGET_DIR", "target") / target / ("debug" if profile == "dev" else profile)
    return libraries(folder, STATIC if kinds == "staticlib" else [*STATIC, *SHARED, "tapsight.dll.lib"]), needs[1]


def android_linker(target: str) -> Path:
    ndk = Path(os.environ.get("ANDROID_NDK_ROOT", ""))
    name = f"{target}{ANDROID_API}-clang{'.cmd' if os.name == 'nt' else ''}"
    for linker in ndk.glob(f"toolchains/llvm/prebuilt/*/bin/{name}"):
        return linker
    raise SystemExit(f"no {name}: set ANDROID_NDK_ROOT, for Unity's own to PlaybackEngines/AndroidPlayer/NDK")


def libraries(folder: Path, names: list[str]) -> list[Path]:
    return [folder / name for name in names if (folder / name).exists()]


def lay_out(prefix: Path, built: list[Path], features: list[str], needs: str) -> None:
    """The files find the rest by their own place, so the prefix can be moved."""
    for name in ("include", "lib/pkgconfig", "lib/cmake/tapsight"):
        (prefix / name).mkdir(parents=True, exist_ok=True)
    for stale in libraries(prefix / "lib", SHARED + STATIC):
        stale.unlink()
    for library in built:
        shutil.copy(library, prefix / "lib")
    shutil.copy(ROOT / "include/tapsight.h", prefix / "include")
    defines = [f"TS_NO_{feature.upper()}" for feature in FEATURES if feature not in features]
    names = {library.name for library in built}
    fields = {
        "VERSION": re.findall(r'^version = "(.*)"', (ROOT / "Cargo.toml").read_text(), re.MULTILINE)[0],
        "CFLAGS": " ".join(f"-D{define}" for define in defines),
        "DEFINES": ";".join(defines),
        "NEEDS": needs,
        "CMAKE_NEEDS": ";".join(re.findall(r"-framework \S+|[^\s/]\S*", re.sub(r" /\S+", "", needs))),
        "SHARED": "".join(names.intersection(SHARED)),
        "STATIC": "".join(names.intersection(STATIC)),
    }
    for template in (ROOT / "ffi/install").iterdir():
        folder = prefix / ("lib/pkgconfig" if ".pc" in template.suffixes else "lib/cmake/tapsight")
        (folder / template.stem).write_text(re.sub(r"@(\w+)@", lambda field: fields[field[1]], template.read_text()))


def build_universal(features: list[str], profile: str, folder: Path) -> tuple[list[Path], str]:
    """One macOS library for both processors, as Unity's editor and players need."""
    (arm, needs), (intel, _) = (build(f"{cpu}-apple-darwin", features, profile, False) for cpu in ("aarch64", "x86_64"))
    folder.mkdir(parents=True, exist_ok=True)
    for halves in zip(arm, intel, strict=True):
        subprocess.run(["lipo", "-create", *halves, "-output", folder / halves[0].name], check=True)
    return libraries(folder, SHARED + STATIC), needs


def lay_out_unity(out: Path) -> None:
    package = out / "unity/com.tapsight.tapsight"
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(unity_meta.PACKAGE, package, ignore=shutil.ignore_patterns("Tests~"))
    for licence in ROOT.glob("LICENSE-*"):
        shutil.copy(licence, package)
    for target, (folder, platform, cpu, editor_os) in UNITY.items():
        plugins = package / "Plugins" / folder
        found = libraries(out / target / "lib", STATIC if target.endswith("-ios") else SHARED)
        if found and not plugins.exists():
            plugins.mkdir(parents=True)
            unity_meta.write_plugin(package, Path(shutil.copy(found[0], plugins)), platform, cpu, editor_os)
            print(f"Unity package: {folder}/{found[0].name}, {found[0].stat().st_size / 1e6:.2f} MB")
    unity_meta.complete(package)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "targets", nargs="*", help="Rust targets, or universal-apple-darwin. By default this machine's."
    )
    parser.add_argument("--features", nargs="+", default=[], choices=FEATURES, help="With none, the embed build.")
    parser.add_argument("--out", type=Path, default=ROOT / "target/package")
    parser.add_argument("--prefix", type=Path, help="Install one target here, and make no Unity package.")
    parser.add_argument("--profile", default="embed")
    parser.add_argument("--static-only", action="store_true", help="It needs no linker or SDK for the target.")
    parser.add_argument("--built", type=Path, help="Take this Linux machine's full libraries from a folder.")
    parser.add_argument("--unity-only", action="store_true", help="Build nothing, and use what is in OUT.")
    options = parser.parse_args()
    features = options.features
    host = [] if options.targets or options.unity_only else [subprocess.getoutput("rustc --print host-tuple")]
    for target in options.targets + host:
        if options.built:
            # A build of the whole workspace also holds the sandbox for scripts, which is C++.
            built, needs, features = libraries(options.built, SHARED + STATIC), "-lstdc++ -lpthread -ldl -lm", FEATURES
        elif target == "universal-apple-darwin":
            built, needs = build_universal(features, options.profile, ROOT / "target" / target)
        else:
            built, needs = build(target, features, options.profile, options.static_only)
        lay_out(options.prefix or options.out / target, built, features, needs)
    if not options.prefix:
        lay_out_unity(options.out)


if __name__ == "__main__":
    main()
