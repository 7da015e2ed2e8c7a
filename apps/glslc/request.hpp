// What a command line of glslc asks for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "glsl/compiler.hpp"
#include "sinter/sinter.hpp"

namespace sinter::glslc {

/// If flags ask for several, the one that is latest here counts.
enum class Product {
  /// A module from the only input, named a.spv.
  Program,
  Module,
  Assembly,
  Preprocessed,
  /// A rule for Make.
  Rule,
};

/// How a module's words are written.
enum class Form { Binary, Initializer, Numbers };

/// An input, with the options that apply only to the files after them.
struct File {
  std::string path;
  std::string stage;
  std::string language;
  std::string entry_point;
};

struct Request {
  std::vector<File> files;
  glsl::Options source;

  Product product = Product::Program;
  std::optional<Form> form;
  std::optional<std::string> output;

  Level level = Level::None;
  bool preserve_bindings = false;

  /// Write a rule beside the product.
  bool wants_depfile = false;
  std::optional<std::string> depfile;
  /// As Make is to read it, with any escapes.
  std::optional<std::string> rule_target;

  bool hides_warnings = false;
  bool fails_on_warnings = false;
  /// Off by default: glslc would be silent, and some builds take any message for a failure.
  bool warns_if_unoptimized = false;
  /// About the command line itself.
  std::vector<std::string> warnings;

  bool wants_help = false;
  bool wants_version = false;
};

}  // namespace sinter::glslc
