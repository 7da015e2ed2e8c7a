#include <unistd.h>

#include "tests/cli/fixture.hpp"

namespace sinter::test {
namespace {

class Report : public Cli {
 protected:
  Report() {
    write("a.vert", R"(#version 450
layout(location = 0) in vec4 p;
layout(location = 0) out vec2 MARKUP;
layout(location = 1) out vec2 second;
layout(location = 2) out float unread;
void main() { gl_Position = p; MARKUP = sin(p.xy); second = cos(p.zw); unread = p.x; })");
    write("a.frag", R"(#version 450
layout(location = 0) in vec2 first;
layout(location = 1) in vec2 second;
layout(location = 0) out vec4 colour;
void main() { colour = sqrt(vec4(first, second)); })");
  }

  /// What a probe finds in the page once Chromium has laid it out, with every step open.
  std::string in_browser(const std::string& page, const std::string& probe) const {
    write("probe.html", R"(<iframe width=1100 src=")" + page + R"("></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document;
  const all = selector => [...page.querySelectorAll(selector)];
  all("details").forEach(step => step.open = true);
  document.querySelector("pre").textContent = )" +
                            probe + "};</script>");
    // Chromium refuses to run as root with its sandbox.
    const Finished run =
        shell(std::string("HOME=$PWD chromium --headless --disable-gpu --no-first-run "
                          "--disable-background-networking "
                          "--disable-component-update --disable-sync "
                          "--allow-file-access-from-files --user-data-dir=profile ") +
              (geteuid() == 0 ? "--no-sandbox " : "") + R"(--dump-dom "file://$PWD/probe.html")");
    const std::size_t start = run.out.find("<pre>");
    if (start == std::string::npos) return run.err;
    return run.out.substr(start + 5, run.out.find("</pre>") - start - 5);
  }

  bool has_chromium() const { return shell("command -v chromium").status == 0; }
};

TEST_F(Report, ChangesNoOutputAndCoversABatch) {
  succeeds(
      "sinter opt a.spv a.frag -o plain/; sinter opt a.spv a.frag -o out/ --report r.html; diff -r "
      "plain out");
  const std::string page = read("r.html");
  EXPECT_THAT(page, testing::ContainsRegex("<h2>a.spv</h2>.*<h2>a.frag</h2>"));
  EXPECT_THAT(page, HasSubstr(" to " + std::to_string(read("out/a.spv").size()) + " bytes"));
  EXPECT_THAT(page, testing::ContainsRegex("<span>inline</span>.*<del>- [^<]*FunctionCall"));
  EXPECT_THAT(page, Not(testing::ContainsRegex("<script|<link|src=|href=|url\\(")));
}

TEST_F(Report, NeverOverwritesAShader) {
  const std::string source = read("a.frag");
  fails("sinter opt a.frag -o o.spv --report ./a.frag", "--report");
  fails("sinter opt a.frag -o o.spv --report o.spv", "--report");
  fails("sinter link a.vert a.frag -o out/ --report a.frag", "--report");
  EXPECT_EQ(read("a.frag"), source);
  EXPECT_FALSE(exists("o.spv"));
}

TEST_F(Report, ShowsChangesAndPackingWithNamesAsText) {
  if (!has_chromium()) GTEST_SKIP() << "needs chromium";
  succeeds(R"(sinter opt -O0 a.vert -o v.spv
    sinter print v.spv | sed 's|%MARKUP|%"</svg><img src=x>\&amp;"|g' > '<b>.sir'
    sinter link '<b>.sir' a.frag -o out/ --report r.html)");
  EXPECT_EQ(in_browser("r.html", R"js([
    all("img, b, script").length,
    all("h2").some(title => title.textContent == "<b>.sir"),
    all(".code div").some(line => line.textContent.includes("</svg><img src=x>&amp;")),
    all(".varying text").some(name => name.textContent.startsWith("</svg><img src=x>&amp;")),
    all(".varying").map(box => box.y.baseVal.value).join(" "),
    all(".note").some(note => note.textContent == "removed"),
    ["ins", "del"].every(tag => all(tag).length > 0 && all(tag).every(line =>
        line.offsetHeight > 0 && frames[0].getComputedStyle(line).backgroundColor != "rgba(0, 0, 0, 0)")),
    all(".bar.time").some(bar => bar.offsetWidth > 50),
    page.documentElement.scrollWidth <= 1100].join())js"),
            "0,true,true,true,28 28 72 28 116,true,true,true,true");
}

}  // namespace
}  // namespace sinter::test
