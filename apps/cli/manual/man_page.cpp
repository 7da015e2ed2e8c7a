#include <fmt/format.h>

#include "cli/manual/manual.hpp"
#include "common/split.hpp"
#include "sinter/sinter.hpp"

namespace sinter::cli {
namespace {

constexpr const char* kOpening = R"(.SH NAME
sinter, sinter\-glslc, sinter\-opt \- optimise, link and lower SPIR\-V shaders
.SH SYNOPSIS
)";

constexpr const char* kDescription = R"(.B sinter\-opt
.RI [ "SPIRV\-OPT FLAGS" ]
.I INPUT
.B \-o
.I OUTPUT
.br
.B sinter\-glslc
.RI [ "GLSLC FLAGS" ]
.IR FILE ...
.SH DESCRIPTION
Sinter is a shader compiler from SPIR\-V, GLSL or HLSL to SPIR\-V.
The name of a GLSL file gives its stage, as in
.IR blur.frag .
.PP
.B sinter\-opt
takes the command line of
.BR spirv\-opt ,
with its defaults.
.B sinter\-opt \-\-help
lists the flags.
.B sinter\-glslc
does the same for
.BR glslc .
)";

constexpr const char* kClosing = R"(.SH EXIT STATUS
0 on success, and 1 after any error, unless a command says otherwise.
.SH SEE ALSO
.BR spirv\-val (1)
.PP
The full manual is in
.I share/doc/sinter
below the prefix where Sinter is installed.
)";

/// `\&` keeps a line that starts with a full stop from being a request.
std::string roff(std::string_view text) { return "\\&" + escaped(text, "\\-"); }

std::string synopsis(const Command& command) {
  std::string text = fmt::format(".B sinter {}\n.RI [ OPTIONS ]\n", command.name);
  for (const Parameter& parameter : parameters_of(command)) {
    if (is_positional(parameter)) text += fmt::format(".I {}\n", roff(parameter.names));
  }
  return text + ".br\n";
}

std::string entry(const Parameter& parameter) {
  std::string text =
      fmt::format(".TP\n\\f{}{}\\fR \\fI{}\\fR\n{}", is_positional(parameter) ? 'I' : 'B',
                  roff(fmt::format("{}", fmt::join(split_words(parameter.names, ","), ", "))),
                  roff(parameter.placeholder), roff(parameter.help));
  if (!parameter.choices.empty()) {
    text += roff(fmt::format(": {}", fmt::join(parameter.choices, ", ")));
  }
  return text + ".\n";
}

std::string section(const Command& command) {
  std::string text = fmt::format(".SS sinter {}\n{}.\n", command.name, roff(command.summary));
  for (const Parameter& parameter : parameters_of(command)) text += entry(parameter);
  text += ".PP\nExamples:\n";
  for (const std::string& line : split_words(command.examples, "\n")) {
    if (line.starts_with("  ")) {
      text += ".IP \"\" 2\n.B " + roff(line.substr(2)) + "\n";
    } else {
      text += ".PP\n" + roff(line) + "\n";
    }
  }
  return text;
}

}  // namespace

std::string man_page(std::span<const Command> commands) {
  // It has no date, so that a build can be reproduced.
  std::string text = fmt::format(".TH SINTER 1 \"\" \"Sinter {}\"\n.nh\n.ad l\n", version());
  text += kOpening;
  for (const Command& command : commands) text += synopsis(command);
  text += kDescription;
  text += ".SH COMMANDS\n";
  for (const Command& command : commands) text += section(command);
  return text + kClosing;
}

}  // namespace sinter::cli
