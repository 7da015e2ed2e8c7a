// sinter.h: passes of the user's own.
#include "pipeline/editor.hpp"

#include "api/boundary.hpp"
#include "ir/declarations.hpp"
#include "ir/decorations.hpp"
#include "stage/term.hpp"
#include "support/stack.hpp"

using namespace sinter;
using namespace sinter::api;

namespace {

/// The user's code lies between here and the pass, so a failure waits in the editor.
template <class Work>
auto attempt(SinterEditor* editor, Work work) noexcept {
  using Returned = decltype(work(*editor));
  if (editor == nullptr || editor->error) return Returned();
  const StackBudget budget;
  try {
    return work(*editor);
  } catch (const Failure& failure) {
    editor->error = failure.error();
  } catch (const std::exception&) {
    editor->error = Error{ErrorKind::Internal, "out of memory"};
  }
  return Returned();
}

constexpr bool kMayBeNone = true;

stage::Number scalar_of(uint32_t kind) {
  switch (kind) {
    case SINTER_TYPE_BOOL: return stage::kBool;
    case SINTER_TYPE_INT: return stage::kInt;
    case SINTER_TYPE_UINT: return stage::kUint;
    case SINTER_TYPE_FLOAT: return stage::kFloat;
    default: fail(ErrorKind::InvalidOption, kind, " is not the kind of a scalar");
  }
}

std::string_view name_or_none(const char* name) { return name != nullptr ? name : ""; }

/// `declare` takes the declarations and the type, and gives a place.
template <class Declare>
SinterValue declare_pointer(SinterEditor* editor, SinterValue type, Declare declare) noexcept {
  return attempt(editor, [&](SinterEditor& e) {
    return e.pointer_to(declare(e.declarations(), e.type_named(type))).index();
  });
}

SinterValue declare_member(SinterEditor* editor, grammar::StorageClass storage,
                           stage::Binding binding, uint32_t offset, SinterValue type,
                           const char* name) noexcept {
  return declare_pointer(editor, type, [&](pipeline::Declarations& all, ir::Value checked) {
    return all.member(storage, binding, offset, checked, name_or_none(name));
  });
}

}  // namespace

SinterInstruction sinter_inspect(SinterEditor* editor, SinterValue value) {
  return attempt(editor, [&](SinterEditor& e) { return e.inspect(e.value_of(value)); });
}

SinterOptional sinter_find_decoration(SinterEditor* editor, SinterValue value,
                                      uint32_t decoration) {
  return attempt(editor, [&](SinterEditor& e) {
    const grammar::Decoration which{decoration};
    const ir::Value target = e.value_of(value);
    const std::optional<ir::Words> words = ir::find_decoration(e.module(), target, which);
    const bool is_flag = e.module()[target].flags.has(ir::flag_for(which));
    return SinterOptional{words || is_flag, words && !words->empty() ? words->front() : 0};
  });
}

SinterValue sinter_build(SinterEditor* editor, const SinterInstruction* instruction) {
  return attempt(editor, [&](SinterEditor& e) {
    const SinterInstruction& given = required(instruction, "instruction");
    array(given.operands, given.operand_count, "operands");
    array(given.literals, given.literal_count, "literals");
    return e.build(given).index();
  });
}

SinterValue sinter_build_type(SinterEditor* editor, uint32_t kind, uint32_t lanes) {
  return attempt(editor, [&](SinterEditor& e) {
    if (lanes == 0 || lanes > ir::kMaxLanes)
      fail(ErrorKind::InvalidOption, "a type has 1 to 4 lanes");
    return stage::type_of(e.module(), scalar_of(kind), lanes).index();
  });
}

SinterValue sinter_build_constant(SinterEditor* editor, SinterValue type, double number) {
  return attempt(editor,
                 [&](SinterEditor& e) { return e.constant(e.value_of(type), number).index(); });
}

void sinter_begin_if(SinterEditor* editor, SinterValue condition) {
  attempt(editor, [&](SinterEditor& e) { e.begin_if(e.value_of(condition)); });
}

void sinter_begin_else(SinterEditor* editor, SinterValue then_result) {
  attempt(editor, [&](SinterEditor& e) { e.begin_else(e.value_of(then_result, kMayBeNone)); });
}

SinterValue sinter_end_if(SinterEditor* editor, SinterValue else_result) {
  return attempt(editor, [&](SinterEditor& e) {
    return e.end_if(e.value_of(else_result, kMayBeNone)).index();
  });
}

void sinter_begin_loop(SinterEditor* editor, SinterValue* variables, size_t count) {
  attempt(editor, [&](SinterEditor& e) { e.begin_loop(array(variables, count, "variables")); });
}

void sinter_break_if(SinterEditor* editor, SinterValue condition) {
  attempt(editor, [&](SinterEditor& e) { e.break_if(e.value_of(condition)); });
}

void sinter_end_loop(SinterEditor* editor, SinterValue* variables, size_t count) {
  attempt(editor, [&](SinterEditor& e) { e.end_loop(array(variables, count, "variables")); });
}

SinterValue sinter_encode(SinterEditor* editor, uint32_t format, uint32_t view_format,
                          SinterValue color) {
  return attempt(editor, [&](SinterEditor& e) {
    return e.encode(format, view_format, e.value_of(color)).index();
  });
}

SinterValue sinter_decode(SinterEditor* editor, uint32_t format, uint32_t view_format,
                          SinterValue bits) {
  return attempt(editor, [&](SinterEditor& e) {
    return e.decode(format, view_format, e.value_of(bits)).index();
  });
}

uint32_t sinter_stage(SinterEditor* editor) {
  return attempt(editor, [&](SinterEditor& e) {
    return static_cast<uint32_t>(e.declarations().stage().kind());
  });
}

bool sinter_is_exit(SinterEditor* editor) {
  return attempt(editor, [&](SinterEditor& e) { return e.is_exit(); });
}

SinterValue sinter_declare_input(SinterEditor* editor, uint32_t location, SinterValue type,
                                 const char* name, bool flat) {
  return declare_pointer(editor, type, [&](pipeline::Declarations& all, ir::Value checked) {
    return all.varying(grammar::StorageClass::Input, location, checked, flat, name_or_none(name));
  });
}

SinterValue sinter_declare_output(SinterEditor* editor, uint32_t location, SinterValue type,
                                  const char* name) {
  return declare_pointer(editor, type, [&](pipeline::Declarations& all, ir::Value checked) {
    return all.varying(grammar::StorageClass::Output, location, checked, /*is_flat=*/false,
                       name_or_none(name));
  });
}

SinterValue sinter_declare_built_in(SinterEditor* editor, uint32_t storage_class, uint32_t built_in,
                                    SinterValue type) {
  return declare_pointer(editor, type, [&](pipeline::Declarations& all, ir::Value checked) {
    return all.built_in(grammar::StorageClass{storage_class}, built_in, checked);
  });
}

SinterValue sinter_declare_push_constant(SinterEditor* editor, uint32_t offset, SinterValue type,
                                         const char* name) {
  return declare_member(editor, grammar::StorageClass::PushConstant, {}, offset, type, name);
}

SinterValue sinter_declare_uniform(SinterEditor* editor, uint32_t set, uint32_t binding,
                                   uint32_t offset, SinterValue type, const char* name) {
  return declare_member(editor, grammar::StorageClass::Uniform, {set, binding}, offset, type, name);
}

SinterValue sinter_declare_storage(SinterEditor* editor, uint32_t set, uint32_t binding,
                                   uint32_t offset, SinterValue type, const char* name) {
  return declare_member(editor, grammar::StorageClass::StorageBuffer, {set, binding}, offset, type,
                        name);
}

SinterValue sinter_declare_binding(SinterEditor* editor, uint32_t set, uint32_t binding,
                                   SinterValue type, const char* name) {
  return declare_pointer(editor, type, [&](pipeline::Declarations& all, ir::Value checked) {
    return all.handle({set, binding}, checked, name_or_none(name));
  });
}

SinterValue sinter_declare_constant(SinterEditor* editor, uint32_t id, SinterValue type,
                                    double default_value, const char* name) {
  return attempt(editor, [&](SinterEditor& e) {
    const ir::Value initial = e.constant(e.value_of(type), default_value);
    return e.declarations().constant(id, initial, name_or_none(name)).index();
  });
}

void sinter_replace(SinterEditor* editor, SinterValue value) {
  attempt(editor, [&](SinterEditor& e) { e.replace(e.value_of(value, kMayBeNone)); });
}

void sinter_require(SinterEditor* editor, uint32_t capability, const char* extension) {
  attempt(editor, [&](SinterEditor& e) {
    if (grammar::find_enumerant(grammar::OperandKind::Capability, capability) == nullptr) {
      fail(ErrorKind::InvalidOption, capability, " is not a capability");
    }
    ir::require_capability(e.module(), grammar::Capability{capability});
    if (extension != nullptr) ir::require_extension(e.module(), extension);
  });
}

void sinter_fail(SinterEditor* editor, const char* message) {
  attempt(editor, [&](SinterEditor& /*e*/) {
    fail(ErrorKind::InvalidOption, &required(message, "message"));
  });
}
