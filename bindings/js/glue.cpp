// What index.js calls. Options come in as JSON and reports go out as JSON, in the forms that the
// command line has. JavaScript has one thread, so one request is under way at a time.

#include <string>
#include <vector>

#include "cli/info_report.hpp"
#include "cli/link_json.hpp"
#include "cli/numbers.hpp"
#include "json/files.hpp"
#include "json/node.hpp"
#include "sinter/pipeline.hpp"
#include "sinter/reflection.hpp"

namespace sinter::js {
namespace {

using json::JsonNode;

struct Request {
  std::vector<std::string> inputs;
  std::vector<std::vector<std::uint32_t>> outputs;
  /// The report, or the error's message.
  std::string text;
};

Request request;

/// JSON has no 64-bit integers or infinities, so a number comes as text.
UniformValue::Number number_in(const JsonNode& node) {
  const std::string text = node.text();
  if (text == "true" || text == "false") return text == "true";
  if (const auto integer = cli::parse_number<std::int64_t>(text)) return *integer;
  if (const auto natural = cli::parse_number<std::uint64_t>(text)) return *natural;
  if (const auto real = cli::parse_number<double>(text)) return *real;
  node.reject("expected a number");
}

Specialization specialization_in(const JsonNode& node) {
  const std::string key = node["key"].text();
  Specialization given = {key, number_in(node["value"])};
  if (const auto id = cli::parse_number<std::uint32_t>(key)) given.constant = *id;
  return given;
}

void read_key(const JsonNode& node, const char* key, bool& flag) {
  if (const auto value = node.find(key)) flag = value->boolean();
}

void read_key(const JsonNode& node, const char* key, std::uint32_t& number) {
  if (const auto value = node.find(key)) number = value->number();
}

template <class T, class Read>
void read_key(const JsonNode& node, const char* key, std::vector<T>& list, Read read) {
  if (const auto value = node.find(key)) {
    for (const JsonNode& element : value->elements()) list.push_back(read(element));
  }
}

UniformValue uniform_in(const JsonNode& node) {
  node.allow_keys(
      {"name", "pushConstants", "set", "binding", "element", "offset", "numbers", "bytes"});
  UniformValue value;
  if (const auto name = node.find("name")) value.name = name->text();
  read_key(node, "pushConstants", value.place.push_constants);
  read_key(node, "set", value.place.set);
  read_key(node, "binding", value.place.binding);
  read_key(node, "element", value.place.element);
  read_key(node, "offset", value.place.offset);
  read_key(node, "numbers", value.numbers, number_in);
  read_key(node, "bytes", value.bytes,
           [](const JsonNode& byte) { return static_cast<std::uint8_t>(byte.number()); });
  return value;
}

Level level_in(const JsonNode& node) {
  const std::string name = node.text();
  if (name == "speed") return Level::Speed;
  if (name == "size") return Level::Size;
  if (name != "none") node.reject("expected speed, size or none");
  return Level::None;
}

template <class T>
T parsed(const JsonNode& node, Result<T> (*parse)(std::string_view)) {
  Result<T> result = parse(node.text());
  if (!result) node.reject(result.error().message);
  return *std::move(result);
}

void read_options(const JsonNode& node, PipelineOptions& options) {
  std::vector<std::string_view> keys = {
      "level",           "stripDebug",    "pruneUnused",          "exact",
      "specializations", "ignoreMissing", "freezeSpecialization", "uniforms",
      "guardUniforms",   "state",         "structurize"};
  if (options.link) keys.insert(keys.end(), {"layout", "keep", "pack"});
  node.allow_keys(keys);
  Options& optimizer = options.optimizer;
  if (const auto level = node.find("level")) optimizer.level = level_in(*level);
  read_key(node, "stripDebug", optimizer.strip_debug);
  read_key(node, "pruneUnused", optimizer.prune_unused);
  read_key(node, "exact", optimizer.exact);
  read_key(node, "specializations", optimizer.specializations, specialization_in);
  read_key(node, "ignoreMissing", optimizer.ignore_missing);
  read_key(node, "freezeSpecialization", optimizer.freeze_specialization);
  read_key(node, "uniforms", optimizer.uniforms, uniform_in);
  read_key(node, "guardUniforms", optimizer.guard_uniforms);
  read_key(node, "structurize", optimizer.structurize);
  if (const auto state = node.find("state")) options.state = parsed(*state, json::parse_state);
  if (const auto layout = node.find("layout")) {
    options.layout = layout->text() == R"("all")" ? PipelineLayout{.all = true}
                                                  : parsed(*layout, json::parse_layout);
  }
  read_key(node, "keep", options.keep, [](const JsonNode& place) { return place.number(); });
  read_key(node, "pack", options.pack);
}

Result<Module> module_in(const std::string& input, const Options& options = {}) {
  return Module::read(std::as_bytes(std::span(input)), options);
}

/// The inputs are the options, and then the stages.
Result<std::string> compile_inputs(bool link) {
  PipelineOptions options = {.link = link};
  const Result<void> understood = json::read_json(
      request.inputs.front(), [&](const JsonNode& node) { read_options(node, options); });
  if (!understood) return Error{ErrorKind::InvalidOption, understood.error().message};
  std::vector<Module> stages;
  for (const std::string& input : std::span(request.inputs).subspan(1)) {
    Result<Module> stage = module_in(input, options.optimizer);
    if (!stage) return stage.error();
    stages.push_back(*std::move(stage));
  }
  const Result<CompiledPipeline> compiled = compile(stages, options);
  if (!compiled) return compiled.error();
  for (Module& stage : stages) {
    Result<std::vector<std::uint32_t>> words = stage.write();
    if (!words) return words.error();
    request.outputs.push_back(*std::move(words));
  }
  return cli::to_json(compiled->interfaces);
}

Result<std::string> reflect_input() {
  Result<Module> module = module_in(request.inputs.front());
  if (!module) return module.error();
  const Result<Reflection> reflection = reflect(*module);
  if (!reflection) return reflection.error();
  // A module that cannot be optimised can still be described.
  const auto uses = module->optimize() ? rank_uniforms(*module) : std::vector<UniformUse>();
  return cli::info_json(*reflection, uses ? *uses : std::vector<UniformUse>());
}

/// Returns 0, or 1 plus the ErrorKind.
template <class Work>
int answer(Work work) {
  Result<std::string> result = Error{ErrorKind::Internal, "out of memory"};
  try {
    result = work();
  } catch (const std::bad_alloc&) {
    request = {};
  }
  request.text = result ? *result : result.error().message;
  return result ? 0 : 1 + static_cast<int>(result.error().kind);
}

}  // namespace

extern "C" {

void sinter_js_clear() { request = {}; }
/// Returns room for the bytes of one more input.
char* sinter_js_input(std::size_t bytes) { return request.inputs.emplace_back(bytes, '\0').data(); }

int sinter_js_compile(bool link) {
  return answer([&] { return compile_inputs(link); });
}
int sinter_js_reflect() { return answer(reflect_input); }

const char* sinter_js_text() { return request.text.c_str(); }
const std::uint32_t* sinter_js_words(std::size_t index) { return request.outputs[index].data(); }
std::size_t sinter_js_word_count(std::size_t index) { return request.outputs[index].size(); }
}

}  // namespace sinter::js
