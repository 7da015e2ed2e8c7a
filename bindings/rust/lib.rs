#![doc = include_str!("README.md")]
#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

mod ffi;
mod options;

use std::ffi::{CStr, CString};
use std::{fmt, mem, ptr, slice};

pub use options::{
    Binding, Constant, Level, LinkOptions, Number, Options, Place, PushConstantRange, Uniform,
};

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input is malformed, or past a documented limit.
    InvalidInput,
    /// The input may be valid, but uses something that Sinter cannot handle. Use it unchanged.
    Unsupported,
    /// An option does not suit the input.
    InvalidOption,
    /// A fault in Sinter, or memory ran out.
    Internal,
}

/// The error of every call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What went wrong.
    pub kind: ErrorKind,
    /// One line that names the cause.
    pub message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// The result of every call.
pub type Result<T> = std::result::Result<T, Error>;

/// `error` must be what a function of the library has just returned.
unsafe fn check(error: *const ffi::Error) -> Result<()> {
    let Some(found) = error.as_ref() else {
        return Ok(());
    };
    let kind = match found.kind {
        0 => ErrorKind::InvalidInput,
        1 => ErrorKind::Unsupported,
        2 => ErrorKind::InvalidOption,
        _ => ErrorKind::Internal,
    };
    let message = CStr::from_ptr(found.message).to_string_lossy().into_owned();
    ffi::sinter_free(error.cast());
    Err(Error { kind, message })
}

/// `list` must be a result of the library, and not empty. It is freed.
unsafe fn take<T: Copy>(list: *const ffi::List<T>) -> Vec<T> {
    let items = slice::from_raw_parts((*list).items, (*list).count).to_vec();
    ffi::sinter_free(list.cast());
    items
}

fn c_string(name: &str) -> Result<CString> {
    CString::new(name).map_err(|_| Error {
        kind: ErrorKind::InvalidOption,
        message: format!("the name {name:?} has a zero byte"),
    })
}

/// A shader in Sinter's IR. An error may leave one half changed, so each call that changes it takes
/// it by value.
#[derive(Debug)]
pub struct Module(*mut ffi::Module);

// SAFETY: the library has no mutable global state, and a module belongs to no thread.
unsafe impl Send for Module {}
// SAFETY: threads may share a module among the calls that take it as const.
unsafe impl Sync for Module {}

impl Module {
    /// Reads up to 64 MiB of SPIR-V, of either byte order.
    pub fn from_bytes(spirv: &[u8]) -> Result<Self> {
        Self::read(spirv, &Options::default())
    }

    /// The same, from words.
    pub fn from_words(spirv: &[u32]) -> Result<Self> {
        Self::read(spirv, &Options::default())
    }

    /// The same, with those of `options` that are for reading.
    pub fn from_words_with(spirv: &[u32], options: &Options) -> Result<Self> {
        Self::read(spirv, options)
    }

    fn read<T: Into<u32>>(spirv: &[T], options: &Options) -> Result<Self> {
        let mut module = Self(ptr::null_mut());
        let bytes = mem::size_of_val(spirv);
        // SAFETY: the slice has that many bytes, and the library keeps no pointer to them.
        options.lend(|options| unsafe {
            check(ffi::sinter_module_read_with(
                spirv.as_ptr().cast(),
                bytes,
                options,
                &mut module.0,
            ))
        })?;
        Ok(module)
    }

    /// For variants: optimise a shader once, and then copy it on any number of threads.
    pub fn try_clone(&self) -> Result<Self> {
        let mut copy = Self(ptr::null_mut());
        // SAFETY: the module is live, and is only read.
        unsafe { check(ffi::sinter_module_copy(self.0, &mut copy.0))? };
        Ok(copy)
    }

    /// Removes every other entry point, as linking requires. `execution_model` is SPIR-V's number.
    pub fn select_entry_point(self, name: &str, execution_model: u32) -> Result<Self> {
        let name = c_string(name)?;
        // SAFETY: the module is ours alone, and the name outlasts the call.
        unsafe {
            check(ffi::sinter_select_entry_point(
                self.0,
                name.as_ptr(),
                execution_model,
            ))?
        };
        Ok(self)
    }

    /// Specialises, bakes and optimises.
    pub fn optimize(self, options: &Options) -> Result<Self> {
        // SAFETY: the module is ours alone, and the options outlast the call.
        options.lend(|options| unsafe { check(ffi::sinter_optimize(self.0, options)) })?;
        Ok(self)
    }

    /// Writes SPIR-V.
    pub fn into_words(self) -> Result<Vec<u32>> {
        let mut binary = ptr::null();
        // SAFETY: the module is ours alone, and a binary has at least its header.
        unsafe { check(ffi::sinter_module_write(self.0, &mut binary)).map(|()| take(binary)) }
    }

    /// Sinter's IR as text, for reading.
    pub fn print(&self) -> Result<String> {
        let mut text = ptr::null();
        // SAFETY: the module is live and only read, and a text has at least its first line.
        let bytes =
            unsafe { check(ffi::sinter_module_print(self.0, &mut text)).map(|()| take(text))? };
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: the module is ours alone, or null.
        unsafe { ffi::sinter_module_destroy(self.0) }
    }
}

/// Reads, optimises and writes a module.
pub fn optimize(spirv: &[u32], options: &Options) -> Result<Vec<u32>> {
    Module::from_words_with(spirv, options)?
        .optimize(options)?
        .into_words()
}

/// Optimises consecutive stages of one pipeline, which from then on work only with each other. They
/// come back in the order given.
pub fn link(stages: Vec<Module>, options: &LinkOptions) -> Result<Vec<Module>> {
    let handles: Vec<_> = stages.iter().map(|stage| stage.0).collect();
    // SAFETY: the modules are distinct and ours alone, and the options outlast the call.
    options.lend(|options| unsafe {
        check(ffi::sinter_link(
            handles.as_ptr(),
            handles.len(),
            options,
            ptr::null_mut(),
        ))
    })?;
    Ok(stages)
}

/// The library's version, such as "0.1.0".
pub fn version() -> &'static str {
    // SAFETY: it is a string literal.
    unsafe { CStr::from_ptr(ffi::sinter_version()) }
        .to_str()
        .unwrap_or_default()
}
