// The pipeline is the one that `verify` would run. So every input is fed from a buffer and every
// output is kept, and a driver cannot drop code for want of a neighbouring stage.
#include "stats/machine.hpp"

#include <algorithm>

#include "stats/relay.hpp"
#include "verify/bindless.hpp"
#include "verify/interface.hpp"

namespace sinter::device {
namespace {

double value_of(const VkPipelineExecutableStatisticKHR& statistic) {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR: return statistic.value.b32;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
      return static_cast<double>(statistic.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
      return static_cast<double>(statistic.value.u64);
    default: return statistic.value.f64;
  }
}

template <class T, class Query, class Info>
std::vector<T> list(Query query, VkDevice device, const Info& info, VkStructureType type) {
  return enumerate_as<T>({type}, [&](std::uint32_t* count, T* items) {
    check(query(device, &info, count, items), "get statistics");
  });
}

Figures read_figures(const Context& context, VkPipeline pipeline, std::uint32_t executable) {
  const VkPipelineExecutableInfoKHR info{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                         .pipeline = pipeline,
                                         .executableIndex = executable};
  Figures figures;
  for (const auto& statistic : list<VkPipelineExecutableStatisticKHR>(
           context.vk().GetPipelineExecutableStatisticsKHR, context.device(), info,
           VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR)) {
    const std::string_view name = statistic.name;
    if (name.ends_with("hash") || name.ends_with("Hash")) continue;
    figures.add(name, value_of(statistic));
  }
  return figures;
}

/// Leaves out what the driver made of generated stages alone.
void read_executables(const Context& context, VkPipeline pipeline, const Program& program,
                      MachineCode& code) {
  const VkPipelineInfoKHR info{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
  const auto executables = list<VkPipelineExecutablePropertiesKHR>(
      context.vk().GetPipelineExecutablePropertiesKHR, context.device(), info,
      VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR);
  VkShaderStageFlags own = 0;
  for (const Stage& stage : program) own |= stage.flag();
  for (std::uint32_t i = 0; i < executables.size(); ++i) {
    if ((executables[i].stages & own) == 0) continue;
    code.push_back({executables[i].name, read_figures(context, pipeline, i)});
  }
}

Plan plan_with_relay(const Context& context, Program before, const Program& others,
                     const std::optional<Binary>& relay) {
  if (!relay) return make_plan(context, before, others);
  const Stage stage(*relay, relay->reflection.entry_points.front());
  before.insert(std::ranges::upper_bound(before, stage.model(), {}, &Stage::model), stage);
  Plan plan = make_plan(context, before, others);
  plan.partners.push_back(stage.shader());
  return plan;
}

}  // namespace

Layout with_half_colours(Layout layout) {
  if (!layout.graphics) return layout;
  for (const auto& id : layout.graphics->colours) {
    if (id && layout.resources[*id].format == VK_FORMAT_R32G32B32A32_SFLOAT) {
      layout.resources[*id].format = VK_FORMAT_R16G16B16A16_SFLOAT;
    }
  }
  return layout;
}

std::vector<std::vector<Program>> find_programs(const Sides& versions) {
  std::vector<std::vector<Program>> all;
  for (const auto& binaries : versions) {
    all.push_back(or_unsupported(group_stages(binaries)));
    const auto alike = [](const Program& a, const Program& b) {
      return std::ranges::equal(a, b, {}, &Stage::model, &Stage::model);
    };
    if (!std::ranges::equal(all.front(), all.back(), alike)) throw Unsupported("the stages differ");
  }
  const auto fits = [](const Program& program) { return !find_unfed_input(program); };
  if (std::ranges::all_of(all.front(), fits)) return all;
  for (std::vector<Program>& programs : all) {
    std::vector<Program> apart;
    for (const Program& program : programs) {
      for (const Stage& stage : program) apart.push_back({stage});
    }
    programs = std::move(apart);
  }
  return all;
}

void for_each_program(const Context& context, const Versions& versions, const Frozen& constants,
                      const ProgramVisitor& visit) {
  Sides sides;
  for (const auto& binaries : versions) sides.emplace_back(binaries.begin(), binaries.end());
  or_unsupported(set_defaults(sides, constants));
  separate_bindings(sides);
  const auto programs = find_programs(sides);
  for (std::size_t i = 0; i < programs.front().size(); ++i) {
    const Program& before = programs.front()[i];
    std::vector<Program> alike = {before};
    Program others;
    for (std::size_t version = 1; version < versions.size(); ++version) {
      const Program& after = alike.emplace_back(programs[version][i]);
      if (const auto change = find_interface_change(before, after)) throw Unsupported(*change);
      others.insert(others.end(), after.begin(), after.end());
    }
    const std::optional<Binary> relay = make_tessellation_relay(before);
    const Plan plan = plan_with_relay(context, before, others, relay);
    Rig rig(context, with_half_colours(plan.layout));
    visit(rig, plan, alike);
  }
}

std::vector<MachineCode> compile_versions(const Context& context, const Versions& versions,
                                          const Frozen& constants, const Reporter& report) {
  std::vector<MachineCode> code(versions.size());
  const auto compile = [&](Rig& rig, const Plan& plan, std::span<const Program> programs) {
    for (std::size_t version = 0; version < programs.size(); ++version) {
      const Program& program = programs[version];
      report(version == 0 ? Side::Before : Side::After);
      read_executables(context, rig.compile(plan.complete(shaders_of(program))), program,
                       code[version]);
    }
  };
  for_each_program(context, versions, constants, compile);
  return code;
}

}  // namespace sinter::device
