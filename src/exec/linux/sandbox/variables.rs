//! Decides which of the user's environment variables a program gets. Any of them may be a password or a token, so only
//! those that are known to be harmless are passed on.

use std::collections::BTreeMap;
use std::ffi::OsString;

use crate::exec::SandboxLevel;

/// Toolchains and their version managers need these to find their files, or to behave as the user has set them up.
const PASSED_UNDER_GUARD: &str = "\
    PATH HOME TZ LD_LIBRARY_PATH CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH COMPILER_PATH GCC_EXEC_PREFIX \
    JAVA_HOME KOTLIN_HOME CLASSPATH JENV_ROOT JENV_VERSION SDKMAN_DIR DOTNET_ROOT MONO_PATH GOROOT GOPATH \
    PYTHONHOME PYTHONPATH PYTHONUSERBASE PYTHONNOUSERSITE PYTHONHASHSEED VIRTUAL_ENV PYENV_ROOT PYENV_VERSION \
    CONDA_PREFIX CONDA_BUILD_SYSROOT OMP_NUM_THREADS OPENBLAS_NUM_THREADS OPENBLAS_CORETYPE \
    CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN RUSTFLAGS NODE_PATH NODENV_ROOT NODENV_VERSION NVM_DIR VOLTA_HOME \
    RUBYLIB GEM_HOME GEM_PATH RBENV_ROOT RBENV_VERSION PERL5LIB LUA_PATH ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR \
    NIX_CFLAGS_COMPILE NIX_LDFLAGS NIX_LD NIX_LD_LIBRARY_PATH";

pub fn inherited(level: SandboxLevel) -> BTreeMap<OsString, OsString> {
    let is_passed = |(name, _): &(OsString, OsString)| PASSED_UNDER_GUARD.split(' ').any(|passed| name == passed);
    match level {
        SandboxLevel::Off => std::env::vars_os().collect(),
        SandboxLevel::Guard => std::env::vars_os().filter(is_passed).collect(),
        SandboxLevel::Strict => [("PATH".into(), "/usr/local/bin:/usr/bin:/bin".into())].into(),
    }
}
