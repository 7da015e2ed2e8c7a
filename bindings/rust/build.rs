//! Builds the library with CMake, which also finds the compiler, Python and SPIRV-Headers.

use std::env;
use std::process::Command;

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

fn run(cmake: &mut Command) {
    let status = cmake
        .status()
        .unwrap_or_else(|error| panic!("Sinter needs CMake 3.25 or later on the PATH: {error}"));
    assert!(status.success(), "CMake failed; its message is above");
}

fn main() {
    for path in [
        "CMakeLists.txt",
        "cmake",
        "include",
        "src",
        "tools/grammar",
        "tools/rules",
    ] {
        println!("cargo::rerun-if-changed={path}");
    }
    for name in ["CMAKE_PREFIX_PATH", "CMAKE_TOOLCHAIN_FILE", "VULKAN_SDK"] {
        println!("cargo::rerun-if-env-changed={name}");
    }
    // Documenting and linting link nothing.
    println!("cargo::rerun-if-env-changed=DOCS_RS");
    if !variable("DOCS_RS").is_empty() {
        return;
    }
    let target = variable("TARGET");
    assert!(
        target == variable("HOST") || !variable("CMAKE_TOOLCHAIN_FILE").is_empty(),
        "to build Sinter for {target}, set CMAKE_TOOLCHAIN_FILE"
    );

    // It is optimised in every profile, since shaders are mostly compiled by build scripts.
    let out = variable("OUT_DIR").replace('\\', "/");
    let is_static = variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    let runtime = if is_static {
        "MultiThreaded"
    } else {
        "MultiThreadedDLL"
    };
    run(Command::new("cmake")
        .args(["-S", ".", "-B", &out, "--no-warn-unused-cli"])
        .arg("-DSINTER_BUILD_CLI=OFF")
        .arg(format!("-DCMAKE_PREFIX_PATH={}", variable("VULKAN_SDK")))
        .arg(format!("-DCMAKE_ARCHIVE_OUTPUT_DIRECTORY=$<1:{out}>"))
        .arg(format!("-DCMAKE_MSVC_RUNTIME_LIBRARY={runtime}")));
    run(Command::new("cmake")
        .args(["--build", &out, "--config", "Release", "--target", "sinter"])
        .args(["--parallel", &variable("NUM_JOBS")]));

    println!("cargo::rustc-link-search=native={out}");
    println!("cargo::rustc-link-lib=static=sinter");
    if target.contains("android") {
        println!("cargo::rustc-link-lib=c++_shared");
    } else if target.contains("apple") || target.contains("freebsd") {
        println!("cargo::rustc-link-lib=c++");
    } else if !target.contains("msvc") {
        println!("cargo::rustc-link-lib=stdc++");
    }
}
