//! The part of `sinter.h` that the crate uses. Its layouts never change, and a struct that starts
//! with its size may stop short of the header's.

use std::ffi::{c_char, c_void};

#[repr(C)]
pub struct Module([u8; 0]);

#[repr(C)]
pub struct Error {
    pub kind: u32,
    pub message: *const c_char,
}

/// A C array as its pointer and its count, such as a `SinterBinary` or a `SinterText`.
#[repr(C)]
pub struct List<T> {
    pub items: *const T,
    pub count: usize,
}

impl<T> From<&[T]> for List<T> {
    fn from(items: &[T]) -> Self {
        Self {
            items: items.as_ptr(),
            count: items.len(),
        }
    }
}

#[repr(C)]
#[derive(Clone, Copy)]
pub union Payload {
    pub natural: u64,
    pub integer: i64,
    pub real: f64,
    pub boolean: bool,
}

#[repr(C)]
pub struct Number {
    pub kind: u32,
    pub value: Payload,
}

#[repr(C)]
pub struct Specialization {
    pub id: u32,
    pub name: *const c_char,
    pub kind: u32,
    pub value: Payload,
}

#[repr(C)]
pub struct UniformValue {
    pub name: *const c_char,
    pub place: crate::Place,
    pub numbers: List<Number>,
    pub bytes: List<u8>,
}

#[repr(C)]
pub struct Optional {
    pub has_value: bool,
    pub value: u32,
}

#[repr(C)]
pub struct Options {
    pub struct_size: usize,
    pub level: u32,
    pub strip_debug: bool,
    pub prune_unused: bool,
    pub exact: bool,
    pub discard: u32,
    pub specializations: List<Specialization>,
    pub freeze_specialization: bool,
    pub custom_passes: List<*const c_void>,
    pub verify_each: bool,
    pub disabled_passes: List<*const c_char>,
    pub pass_limit: Optional,
    pub after_pass: *const c_void,
    pub after_rule: *const c_void,
    pub user: *mut c_void,
    pub ignore_missing: bool,
    pub uniforms: List<UniformValue>,
    pub guard_uniforms: bool,
    pub avoid: u64,
    pub structurize: bool,
}

#[repr(C)]
pub struct LinkOptions {
    pub struct_size: usize,
    pub optimizer: *const Options,
    pub all_stages_read_all: bool,
    pub bindings: List<crate::Binding>,
    pub push_constant_ranges: List<crate::PushConstantRange>,
    pub keep: List<u32>,
    pub no_pack: bool,
}

extern "C" {
    pub fn sinter_version() -> *const c_char;
    pub fn sinter_free(result: *const c_void);
    pub fn sinter_module_read_with(
        spirv: *const c_void,
        bytes: usize,
        options: *const Options,
        module: *mut *mut Module,
    ) -> *const Error;
    pub fn sinter_module_copy(module: *const Module, copy: *mut *mut Module) -> *const Error;
    pub fn sinter_module_write(module: *mut Module, binary: *mut *const List<u32>) -> *const Error;
    pub fn sinter_module_print(module: *const Module, text: *mut *const List<u8>) -> *const Error;
    pub fn sinter_module_destroy(module: *mut Module);
    pub fn sinter_select_entry_point(
        module: *mut Module,
        name: *const c_char,
        model: u32,
    ) -> *const Error;
    pub fn sinter_optimize(module: *mut Module, options: *const Options) -> *const Error;
    pub fn sinter_link(
        stages: *const *mut Module,
        count: usize,
        options: *const LinkOptions,
        linked: *mut *const c_void,
    ) -> *const Error;
}
