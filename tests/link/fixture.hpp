// Small pipelines in GLSL. `check` validates each, creates it under the validation layer, and runs
// it before and after linking.
#pragma once

#include <gmock/gmock.h>

#include "tests/link/judge.hpp"

namespace sinter::test::pipelines {

using testing::HasSubstr;
using testing::Not;
using Sources = std::vector<Source>;

inline constexpr const char* kEnv = "vulkan1.2";
inline const LinkOptions kSeeAll = {.layout = {.all = true}};

/// Every stage has the macro AT(location), and the uniforms `u.a`, `u.b` and `u.n`.
Source stage(const std::string& kind, const std::string& head, const std::string& body);
/// With the attributes `p` and `q`.
Source vert(const std::string& head, const std::string& body);
/// A factor keeps `colour` itself from being moved.
Source frag(const std::string& head, const std::string& colour);
/// For triangles, with levels of 2. ID is the invocation.
Source tesc(const std::string& head, const std::string& body);
Source tese(const std::string& head, const std::string& body);

Judge& judge();

/// Such as "a.xy>0.2 b:constant".
std::string summary(const LinkedInterface& interface);

struct Outcome {
  Linked linked;

  std::string table(std::size_t interface = 0) const {
    return summary(linked.interfaces.at(interface));
  }
  std::string code(std::size_t stage) const { return disassemble(linked.stages.at(stage)); }
};

enum class Driver { MustAgree, MayLackFeature };

Outcome check(const Sources& sources, LinkOptions options = {}, Driver driver = Driver::MustAgree);
Outcome check_binaries(const Stages& before, LinkOptions options = {},
                       Driver driver = Driver::MustAgree);

}  // namespace sinter::test::pipelines
