// The stages of a pipeline share their buffers, so a value is looked for in all of them, and
// becomes bytes that hold in all of them. Two matches are the same uniform if they give the same
// bytes.

#include "bake/locate.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "bake/blocks.hpp"
#include "bake/contents.hpp"
#include "ir/decorations.hpp"
#include "ir/types.hpp"
#include "support/failure.hpp"
#include "support/stack.hpp"
#include "transform/specialize.hpp"

namespace sinter::bake {
namespace {

using namespace ir;
using Number = UniformValue::Number;

std::string label_of(const UniformValue& value) {
  return value.name.empty() ? "at " + address_of(value.place) : printable(value.name);
}

template <class... Parts>
[[noreturn]] void reject(const UniformValue& value, Parts... parts) {
  fail(ErrorKind::InvalidOption, "the uniform ", label_of(value), std::move(parts)...);
}

struct Match {
  Blocks* blocks;
  Value variable;
  Part part;
  /// The text after the block's name.
  std::string_view rest;
};

/// Takes a member's name, which may have dots in it, or a lane's letter, off `rest`.
std::optional<uint32_t> take_word(Blocks& blocks, Value type, std::string_view& rest) {
  if (facts(blocks.module(), type).is_vector()) {
    const size_t letter = rest.size() == 1 ? std::string_view("xyzwrgba").find(rest) : rest.npos;
    rest = {};
    return letter != rest.npos ? std::optional(static_cast<uint32_t>(letter % 4)) : std::nullopt;
  }
  if (blocks.module()[type].op != Op::TypeStruct) return std::nullopt;
  for (size_t end = 0; end < rest.size();) {
    end = std::min(rest.find_first_of(".[", end + 1), rest.size());
    if (const std::optional<uint32_t> member = blocks.member_named(type, rest.substr(0, end))) {
      rest.remove_prefix(end);
      return member;
    }
  }
  return std::nullopt;
}

/// Follows steps such as ".color" and "[2]". The first needs no dot if `is_bare`.
std::optional<Part> follow(Blocks& blocks, Part part, std::string_view rest, bool is_bare) {
  const Module& module = blocks.module();
  for (; !rest.empty(); is_bare = false) {
    const Inst& type = module[part.type];
    std::optional<uint32_t> index;
    if (is_bare || rest.starts_with('.')) {
      rest.remove_prefix(is_bare ? 0 : 1);
      index = take_word(blocks, part.type, rest);
    } else if (rest.starts_with('[') && type.op != Op::TypeStruct) {
      rest.remove_prefix(1);
      index = take_number(rest, "]");
    }
    // An array's length may be a specialisation constant.
    if (!index || *index >= member_count(module, part.type).value_or(is_array(type) ? ~0U : 0))
      return std::nullopt;
    part = blocks.part_of(part, *index);
  }
  return part;
}

void find_named(Blocks& blocks, std::string_view name, std::vector<Match>& matches) {
  const Module& module = blocks.module();
  for (const Value variable : blocks.variables()) {
    const Part& whole = blocks.whole(variable);
    const auto add = [&](std::string_view rest, bool is_bare) {
      if (const std::optional<Part> part = follow(blocks, whole, rest, is_bare))
        matches.push_back({&blocks, variable, *part, rest});
    };
    add(name, true);
    for (const Value named : {variable, innermost_element(module, whole.type)}) {
      const std::string prefix = name_of(module, named);
      if (!prefix.empty() && name.starts_with(prefix)) add(name.substr(prefix.size()), false);
    }
  }
}

/// The block that `place` lies in, if `variable` is bound there.
std::optional<Part> block_at(Blocks& blocks, Value variable, const UniformPlace& place) {
  const Part& whole = blocks.whole(variable);
  if (whole.place.push_constants != place.push_constants) return std::nullopt;
  if (place.push_constants) return whole;
  if (whole.place.set != place.set || whole.place.binding != place.binding) return std::nullopt;
  if (!blocks.is_array_of_blocks(whole))
    return place.element == 0 ? std::optional(whole) : std::nullopt;
  if (place.element >= member_count(blocks.module(), whole.type).value_or(UINT32_MAX))
    return std::nullopt;
  return blocks.part_of(whole, place.element);
}

/// Appends its scalars, but gives up once there are more than `limit`. An array of unknown length
/// takes as many as are left.
void list_scalars(Blocks& blocks, const Part& part, size_t limit, std::vector<Part>& scalars) {
  if (stack_is_low()) return on_fresh_stack([&] { list_scalars(blocks, part, limit, scalars); });
  const Inst& type = blocks.module()[part.type];
  const std::optional<uint32_t> count = member_count(blocks.module(), part.type);
  if (!count && !is_array(type)) return scalars.push_back(part);
  for (uint32_t i = 0; i < count.value_or(UINT32_MAX); ++i) {
    const size_t before = scalars.size();
    if (count ? before > limit : before >= limit) return;
    list_scalars(blocks, blocks.part_of(part, i), limit, scalars);
    if (scalars.size() == before && is_array(type)) return;
  }
}

/// The part in `whole` that starts at `offset` and has `count` scalars, or else the smallest that
/// starts there.
std::optional<Part> part_starting_at(Blocks& blocks, const Part& whole, uint32_t offset,
                                     size_t count) {
  const Module& module = blocks.module();
  std::optional<Part> found;
  for (Part part = whole;;) {
    if (part.place.offset == offset) {
      found = part;
      std::vector<Part> scalars;
      list_scalars(blocks, part, count, scalars);
      if (scalars.size() == count) return found;
    }
    uint64_t within = offset - part.place.offset;
    analysis::MemberLayout layout = part.layout;
    const std::optional<uint32_t> index = analysis::part_at(module, part.type, within, layout, 1);
    if (!index) return found;
    part = blocks.part_of(part, *index);
  }
}

void find_placed(Blocks& blocks, const UniformValue& value, std::vector<Match>& matches) {
  for (const Value variable : blocks.variables()) {
    std::optional<Part> part = block_at(blocks, variable, value.place);
    if (part && !value.numbers.empty())
      part = part_starting_at(blocks, *part, value.place.offset, value.numbers.size());
    if (part) matches.push_back({&blocks, variable, *part});
  }
}

/// Buffers hold a boolean as an integer, and JSON does not tell 2 from 2.0.
Number as_number_of(TypeFacts type, const Number& number) {
  if (type.kind != ScalarKind::Int) return number;
  if (const bool* flag = std::get_if<bool>(&number)) return uint64_t{*flag};
  const double* real = std::get_if<double>(&number);
  if (real == nullptr || !(*real >= -0x1p53 && *real <= 0x1p53)) return number;
  const auto whole = static_cast<int64_t>(*real);
  return static_cast<double>(whole) == *real ? Number(whole) : number;
}

std::string scalar_name(TypeFacts type) {
  const char* const kind = type.kind == ScalarKind::Float ? "float"
                           : type.is_signed               ? "signed integer"
                                                          : "unsigned integer";
  return std::to_string(type.width) + "-bit " + kind;
}

std::vector<UniformValue> encode(const Match& match, const UniformValue& value) {
  Blocks& blocks = *match.blocks;
  if (value.numbers.empty()) {
    if (value.name.empty()) return {value};
    if (blocks.is_array_of_blocks(match.part)) reject(value, " is several buffers: name one");
    const uint64_t extent = blocks.extent_of(match.part);
    if (value.bytes.size() > extent) reject(value, " has only ", extent, " bytes");
    return {{.place = match.part.place, .bytes = value.bytes}};
  }
  constexpr size_t kTelling = 4096;
  std::vector<Part> scalars;
  list_scalars(blocks, match.part, value.numbers.size(), scalars);
  if (scalars.size() != value.numbers.size()) {
    scalars.clear();
    list_scalars(blocks, match.part, std::max(kTelling, value.numbers.size()), scalars);
    reject(value, " takes ", scalars.size() >= kTelling ? "at least " : "", scalars.size(),
           scalars.size() == 1 ? " number, not " : " numbers, not ", value.numbers.size());
  }
  std::vector<UniformValue> encoded;
  for (size_t i = 0; i < scalars.size(); ++i) {
    const TypeFacts type = facts(blocks.module(), scalars[i].type);
    if (type.width < 8) reject(value, " holds something other than numbers, such as an address");
    const std::optional<uint64_t> bits =
        transform::encode_specialization(type, {.value = as_number_of(type, value.numbers[i])});
    if (!bits) reject(value, " has a ", scalar_name(type), ", which the value does not fit");
    encoded.push_back({.place = scalars[i].place, .bytes = bytes_of(*bits, type.width)});
  }
  return encoded;
}

bool are_same_bytes(const std::vector<UniformValue>& a, const std::vector<UniformValue>& b) {
  return std::ranges::equal(a, b, [](const UniformValue& x, const UniformValue& y) {
    return x.place == y.place && x.bytes == y.bytes;
  });
}

[[noreturn]] void reject_as_ambiguous(const UniformValue& value, std::span<const Match> matches) {
  std::vector<std::string> choices;
  for (const Match& match : matches) {
    std::string choice = match.blocks->name_of(match.variable);
    if (!match.rest.empty() && !match.rest.starts_with('.') && !match.rest.starts_with('['))
      choice += '.';
    choice = printable(choice.append(match.rest)) + " (" + address_of(match.part.place) + ')';
    if (std::ranges::find(choices, choice) == choices.end()) choices.push_back(choice);
  }
  if (choices.size() == 1) reject(value, " is declared with more than one type: give its bytes");
  std::string list = choices.front();
  for (const std::string& choice : std::span(choices).subspan(1)) list += " or " + choice;
  reject(value, " is ambiguous: it may be ", list);
}

std::vector<UniformValue> settle(const UniformValue& value, std::span<const Match> matches) {
  const auto is_elsewhere = [&](const Match& match) {
    return match.part.place != matches.front().part.place;
  };
  if (std::ranges::any_of(matches, is_elsewhere)) reject_as_ambiguous(value, matches);
  std::vector<UniformValue> encoded = encode(matches.front(), value);
  for (const Match& other : matches.subspan(1)) {
    if (!are_same_bytes(encoded, encode(other, value))) reject_as_ambiguous(value, matches);
  }
  for (const UniformValue& range : encoded) {
    if (uint64_t{range.place.offset} + range.bytes.size() > kMaxUniformBytes)
      reject(value, " lies past the first ", kMaxUniformBytes, " bytes of its buffer");
  }
  return encoded;
}

}  // namespace

Contents locate(List<const Module*> modules, std::span<const UniformValue> values,
                bool ignore_missing) {
  std::vector<Blocks> stages;
  stages.reserve(modules.size());
  for (const Module* module : modules) stages.emplace_back(*module);
  Contents located;
  std::vector<Match> matches;
  for (UniformValue value : values) {
    if (const std::optional<UniformPlace> place = parse_address(value.name)) {
      value.place = *place;
      value.name.clear();
    }
    if (value.numbers.empty() == value.bytes.empty())
      reject(value, " must be given either numbers or bytes");
    matches.clear();
    for (Blocks& blocks : stages) {
      value.name.empty() ? find_placed(blocks, value, matches)
                         : find_named(blocks, value.name, matches);
    }
    if (matches.empty()) {
      if (ignore_missing) continue;
      fail(ErrorKind::InvalidOption, "there is no uniform ", label_of(value));
    }
    for (const UniformValue& range : settle(value, matches)) located.put(range.place, range.bytes);
  }
  return located;
}

}  // namespace sinter::bake
