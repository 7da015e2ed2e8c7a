#include "stats/compile_pipelines.hpp"

#include <iomanip>
#include <limits>
#include <sstream>

namespace sinter::device {
namespace {

std::string record_of(const std::vector<MachineCode>& versions) {
  std::ostringstream out;
  out << std::setprecision(std::numeric_limits<double>::max_digits10) << versions.size() << ' ';
  for (const MachineCode& code : versions) {
    out << code.size() << ' ';
    for (const auto& [name, figures] : code) {
      out << std::quoted(name) << ' ' << figures.end() - figures.begin() << ' ';
      for (const auto& figure : figures) out << std::quoted(figure.name) << figure.value << ' ';
    }
  }
  return out.str();
}

std::size_t read_count(std::istream& in) {
  std::size_t count = 0;
  in >> count;
  return count;
}

std::vector<MachineCode> read_code(const std::string& record) {
  std::istringstream in(record);
  std::vector<MachineCode> versions(read_count(in));
  for (MachineCode& code : versions) {
    code.resize(read_count(in));
    for (auto& [name, figures] : code) {
      in >> std::quoted(name);
      for (std::size_t count = read_count(in); count > 0; --count) {
        Figures::Figure figure;
        in >> std::quoted(figure.name) >> figure.value;
        figures.add(figure.name, figure.value);
      }
    }
  }
  return versions;
}

}  // namespace

Result<CompiledPipelines> compile_pipelines(const Target& target,
                                            std::span<const Versions> pipelines) {
  const auto job = [&](const Context& context, std::size_t i, const Reporter& report) {
    return record_of(compile_versions(context, pipelines[i], target.constants, report));
  };
  return run_jobs<std::vector<MachineCode>>(target, Purpose::Statistics, pipelines.size(), job,
                                            read_code);
}

}  // namespace sinter::device
