//! The options, and their forms in C.

use std::ffi::CString;
use std::{mem, ptr};

use crate::{c_string, ffi, Result};

/// What to optimise for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Level {
    /// The shader's speed.
    #[default]
    Speed,
    /// The module's size.
    Size,
    /// Do only what the other options ask.
    None,
}

/// A number, which must fit the type of what it sets.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// It may set an integer in a buffer too.
    Boolean(bool),
    /// It may set a float too.
    Integer(i64),
    /// The same, unsigned.
    Natural(u64),
    /// For a float of any width.
    Real(f64),
}

/// How a specialisation constant is found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constant {
    /// By its `SpecId`.
    Id(u32),
    /// By its name in the module.
    Name(String),
}

/// A byte of a uniform buffer, or of the push constants.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    /// If so, only `offset` counts.
    pub push_constants: bool,
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// In an array of buffers.
    pub element: u32,
    /// From the start of the block.
    pub offset: u32,
}

/// What a uniform holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Uniform {
    /// A name such as `lights[2].color`, and every scalar of it, with a matrix by columns.
    Named(String, Vec<Number>),
    /// Any range of bytes, as they lie in the buffer.
    Bytes(Place, Vec<u8>),
}

/// How to optimise. End a literal with `..Default::default()`, as members may be added.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// What to optimise for.
    pub level: Level,
    /// Drop names, source text, lines and debug records.
    pub strip_debug: bool,
    /// Drop unused bindings, specialisation constants and inputs.
    pub prune_unused: bool,
    /// Make no rewrite that could change a float result.
    pub exact: bool,
    /// Constants to freeze.
    pub specializations: Vec<(Constant, Number)>,
    /// Freeze all the others at their defaults.
    pub freeze_specialization: bool,
    /// Uniforms to bake: the shader is then right only while they hold these values.
    pub uniforms: Vec<Uniform>,
    /// Keep the general code too, so that any values of the baked uniforms are right.
    pub guard_uniforms: bool,
    /// Pass over a value for a constant or a uniform that the shader lacks, rather than fail.
    pub ignore_missing: bool,
    /// For reading: accept a shader that lacks merge instructions.
    pub structurize: bool,
}

/// A descriptor of the pipeline's layout.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// The `VkShaderStageFlags` that may read it.
    pub stage_flags: u32,
}

/// As `VkPushConstantRange`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PushConstantRange {
    /// The `VkShaderStageFlags` that may read it.
    pub stage_flags: u32,
    /// In bytes.
    pub offset: u32,
    /// In bytes.
    pub size: u32,
}

/// How to link. A uniform read moves only to a stage that the layout allows.
#[derive(Clone, Debug, Default)]
pub struct LinkOptions {
    /// For each stage.
    pub optimizer: Options,
    /// The layout lets every stage read everything.
    pub all_stages_read_all: bool,
    /// Otherwise, the layout's descriptors.
    pub bindings: Vec<Binding>,
    /// And its push constants.
    pub push_constant_ranges: Vec<PushConstantRange>,
    /// Varyings that cover one of these Locations stay as they are.
    pub keep: Vec<u32>,
    /// The varyings that remain keep their Location and Component.
    pub no_pack: bool,
}

impl Number {
    fn in_c(self) -> ffi::Number {
        let (kind, value) = match self {
            Self::Boolean(boolean) => (1, ffi::Payload { boolean }),
            Self::Integer(integer) => (2, ffi::Payload { integer }),
            Self::Natural(natural) => (3, ffi::Payload { natural }),
            Self::Real(real) => (4, ffi::Payload { real }),
        };
        ffi::Number { kind, value }
    }
}

fn empty<T>() -> ffi::List<T> {
    ffi::List {
        items: ptr::null(),
        count: 0,
    }
}

impl Options {
    /// Lends the C form to `call`.
    pub(crate) fn lend(&self, call: impl FnOnce(&ffi::Options) -> Result<()>) -> Result<()> {
        // Moving these moves none of what they own, so pointers into them last.
        let mut names: Vec<CString> = Vec::new();
        let mut lists: Vec<Vec<ffi::Number>> = Vec::new();
        let mut keep = |name: &str| -> Result<_> {
            names.push(c_string(name)?);
            Ok(names[names.len() - 1].as_ptr())
        };

        let mut specializations = Vec::new();
        for (constant, number) in &self.specializations {
            let (id, name) = match constant {
                Constant::Id(id) => (*id, ptr::null()),
                Constant::Name(name) => (0, keep(name)?),
            };
            let ffi::Number { kind, value } = number.in_c();
            specializations.push(ffi::Specialization {
                id,
                name,
                kind,
                value,
            });
        }
        let mut uniforms = Vec::new();
        for uniform in &self.uniforms {
            uniforms.push(match uniform {
                Uniform::Named(name, numbers) => {
                    lists.push(numbers.iter().map(|number| number.in_c()).collect());
                    ffi::UniformValue {
                        name: keep(name)?,
                        place: Place::default(),
                        numbers: lists[lists.len() - 1][..].into(),
                        bytes: empty(),
                    }
                }
                Uniform::Bytes(place, bytes) => ffi::UniformValue {
                    name: ptr::null(),
                    place: *place,
                    numbers: empty(),
                    bytes: bytes[..].into(),
                },
            });
        }
        call(&ffi::Options {
            struct_size: mem::size_of::<ffi::Options>(),
            level: self.level as u32,
            strip_debug: self.strip_debug,
            prune_unused: self.prune_unused,
            exact: self.exact,
            specializations: specializations[..].into(),
            freeze_specialization: self.freeze_specialization,
            ignore_missing: self.ignore_missing,
            uniforms: uniforms[..].into(),
            guard_uniforms: self.guard_uniforms,
            structurize: self.structurize,
            // SAFETY: zero is the default of each member, and is valid for its type.
            ..unsafe { mem::zeroed() }
        })
    }
}

impl LinkOptions {
    /// Lends the C form to `call`.
    pub(crate) fn lend(&self, call: impl FnOnce(&ffi::LinkOptions) -> Result<()>) -> Result<()> {
        self.optimizer.lend(|optimizer| {
            call(&ffi::LinkOptions {
                struct_size: mem::size_of::<ffi::LinkOptions>(),
                optimizer,
                all_stages_read_all: self.all_stages_read_all,
                bindings: self.bindings[..].into(),
                push_constant_ranges: self.push_constant_ranges[..].into(),
                keep: self.keep[..].into(),
                no_pack: self.no_pack,
            })
        })
    }
}
