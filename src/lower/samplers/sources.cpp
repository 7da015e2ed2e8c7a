// A handle comes from a variable or from a parameter, and callers are visited before their callees.
// Where calls pass descriptors of different states to one parameter, each notes which in a Private
// variable, and the callee branches on that:
//
//     f(a);  f(b)     =>     which = 0;  f(a);  which = 1;  f(b)
//
// Nothing recurses, so the note lasts through the call. All the invocations of a call take the same
// branch, so derivatives stay defined, and a driver that inlines the call drops the others.

#include "lower/samplers/sources.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "analysis/call_graph.hpp"
#include "ir/declarations.hpp"
#include "ir/walk.hpp"

namespace sinter::lowering {
namespace {

using namespace ir;

class ReadReplacer {
 public:
  ReadReplacer(std::span<Sampler> samplers, Half half, Texel (*lower)(Sampler&, ImageRead))
      : samplers_(samplers), half_(half), lower_(lower) {}

  void run() {
    std::map<Binding, uint32_t> states;
    for (uint32_t i = 0; i < no_state_; ++i)
      states[{samplers_[i].state.set, samplers_[i].state.binding}] = i;
    for (const Value variable : declarations_of(module_, Op::Variable)) {
      const std::optional<Binding> binding = binding_of(module_, variable);
      if (binding && states.contains(*binding) && has_half(module_, variable, half_))
        add_source(variable, {{states.at(*binding)}});
    }
    const analysis::CallGraph graph(module_);
    for (const uint32_t index : graph.callers_first()) {
      const RegionId body = module_[graph[index].function].body();
      for (const Value param : module_[body].params) receive(param);
      ir::rewrite(module_, body, [&](Value value, const Inst& inst) { visit(value, inst); });
    }
  }

 private:
  /// A variable or a parameter that may have state.
  struct Source {
    /// Indices of `samplers_`, or `no_state_`, in order.
    std::vector<uint32_t> states;
    /// If there are several, the variable that says which.
    Value which = {};
  };
  struct Argument {
    Value call;
    /// Null if it has no state.
    const Source* source;
  };

  void add_source(Value value, Source source) {
    sources_of_[value] = &(sources_[value] = std::move(source));
  }

  Term state_of(const Source* source) const {
    if (source != nullptr && source->which) return shader_.load({source->which});
    const uint32_t state = source != nullptr ? source->states.front() : no_state_;
    return constant(shader_.builder(), kUint, {static_cast<double>(state)});
  }

  void receive(Value param) {
    std::set<uint32_t> states;
    for (const auto& [call, source] : arguments_[param]) {
      if (source == nullptr) states.insert(no_state_);
      if (source != nullptr) states.insert(source->states.begin(), source->states.end());
    }
    if (states.empty() || *states.begin() == no_state_) return;
    Source source = {{states.begin(), states.end()}};
    if (states.size() > 1) {
      source.which = shader_.add_variable(grammar::StorageClass::Private, type_of(module_, kUint));
      for (const Argument& argument : arguments_[param]) {
        shader_.before(argument.call,
                       [&] { shader_.store({source.which}, state_of(argument.source)); });
      }
    }
    add_source(param, std::move(source));
  }

  void visit(Value value, const Inst& inst) {
    if (inst.op == Op::FunctionCall) return note_call(value, inst);
    const Source* source = nullptr;
    for (const Value operand : inst.operands()) {
      if (source == nullptr) source = sources_of_.get(operand);
    }
    if (source == nullptr) return;
    switch (inst.op) {
      case Op::Image:
        if (half_ == Half::Sampler) return;
        [[fallthrough]];
      case Op::AccessChain:
      case Op::InBoundsAccessChain:
      case Op::CompositeExtract:
      case Op::CopyObject:
      case Op::Load:
      case Op::SampledImage: sources_of_[value] = source; return;
      case Op::ExtInst:
      case Op::ImageQueryLevels:
      case Op::ImageQuerySamples:
      case Op::ImageQuerySize:
      case Op::ImageQuerySizeLod: return;
      default: replace(value, *source);
    }
  }

  void note_call(Value call, const Inst& inst) {
    const Region& callee = module_[module_[inst.callee()].body()];
    for (size_t i = 0; i < callee.params.size(); ++i) {
      const Source* const source = sources_of_.get(inst.call_arguments()[i]);
      if (source != nullptr && !callee.first) refuse(inst, *source);
      arguments_[callee.params[i]].push_back({call, source});
    }
  }

  [[noreturn]] void refuse(const Inst& inst, const Source& source) const {
    bad_state(samplers_[source.states.front()].key, "cannot be lowered into Op",
              grammar::name(inst.op), ", which uses it in ", shader_.description());
  }

  void replace(Value value, const Source& source) {
    const Inst& inst = module_[value];
    const std::optional<ImageRead> read = ImageRead::of(module_, inst);
    if (!read) refuse(inst, source);
    shader_.is_untidy = true;
    shader_.before(value, [&] {
      const Value result = choose(inst, *read, source, source.states);
      module_.replace(value, shader_.builder().keeping_non_uniform(result, inst.flags));
    });
  }

  /// Halves `states`, so that the branches nest no deeper than their logarithm.
  Value choose(const Inst& inst, const ImageRead& read, const Source& source, Words states) {
    Builder& builder = shader_.builder();
    if (states.size() > 1) {
      const size_t middle = states.size() / 2;
      const auto arm = [&](RegionId merge, Words some) {
        builder.jump(merge, {choose(inst, read, source, some)});
      };
      const Term is_low = state_of(&source) < states[middle];
      return builder.build_if(
          is_low.value(), {inst.type}, [&](RegionId merge) { arm(merge, states.first(middle)); },
          [&](RegionId merge) { arm(merge, states.subspan(middle)); })[0];
    }
    const Texel texel =
        states[0] == no_state_ ? read.build(builder) : lower_(samplers_[states[0]], read);
    if (!texel.residency) return texel.value.value();
    return builder.build(Op::CompositeConstruct, inst.type, {texel.residency, texel.value.value()});
  }

  std::span<Sampler> samplers_;
  Half half_;
  Texel (*lower_)(Sampler&, ImageRead);
  Shader& shader_ = samplers_.front().shader;
  ir::Module& module_ = shader_.module();
  uint32_t no_state_ = static_cast<uint32_t>(samplers_.size());
  std::map<Value, Source> sources_;
  IdMap<Value, const Source*> sources_of_;
  /// By parameter.
  std::map<Value, std::vector<Argument>> arguments_;
};

}  // namespace

bool has_half(const ir::Module& module, Value variable, Half half) {
  const Inst& type = module[innermost_element(module, pointee_of(module, variable))];
  if (type.op == Op::TypeSampledImage) return true;
  if (half == Half::Sampler) return type.op == Op::TypeSampler;
  return type.op == Op::TypeImage && !ImageType{type}.is_storage();
}

void replace_image_reads(std::span<Sampler> samplers, Half half,
                         Texel (*lower)(Sampler&, ImageRead)) {
  if (!samplers.empty()) ReadReplacer(samplers, half, lower).run();
}

}  // namespace sinter::lowering
