#include "verify/isolate.hpp"

#include <exception>
#include <optional>
#include <sstream>

#include "verify/text.hpp"

namespace sinter::device {
namespace {

/// Each message from the child is one of these, then any text, then a zero byte. A verdict's text
/// starts with the digit of its outcome.
enum Tag : char { kBeforeStep = 'b', kAfterStep = 'a', kNote = 'n', kVerdict = 'v' };

std::string tagged(Tag tag, std::string_view text = {}) {
  return std::string(1, tag).append(text) + '\0';
}

void send_verdict(const std::function<Verdict(const Reporter&)>& work, const platform::Send& send) {
  Verdict verdict;
  try {
    verdict = work(Reporter(send));
  } catch (const std::exception& error) {
    verdict = {Outcome::Error, error.what()};
  }
  send(tagged(kVerdict, concat(static_cast<int>(verdict.outcome), verdict.message)));
}

Verdict blame(std::optional<Side> side, const std::string& failure, Outcome if_after) {
  if (!side) return {Outcome::Error, "the driver " + failure + " while starting"};
  if (side == Side::Before) return {Outcome::Inconclusive, "the driver " + failure + " on BEFORE"};
  return {if_after, "the driver " + failure + " on AFTER"};
}

}  // namespace

void Reporter::operator()(Side side) const {
  send_(tagged(side == Side::Before ? kBeforeStep : kAfterStep));
}

void Reporter::note(std::string_view text) const { send_(tagged(kNote, text)); }

Verdict run_isolated(const std::function<Verdict(const Reporter&)>& work,
                     std::chrono::milliseconds limit, std::string* notes) {
  const Result<platform::ChildRun> run =
      platform::run_child([&](const platform::Send& send) { send_verdict(work, send); }, limit);
  if (!run) return {Outcome::Error, run.error().message};

  std::istringstream heard(run->heard);
  std::optional<Side> side;
  // A message that lacks its end was cut short.
  for (std::string message; std::getline(heard, message, '\0').good();) {
    switch (message[0]) {
      case kBeforeStep: side = Side::Before; break;
      case kAfterStep: side = Side::After; break;
      case kVerdict: return {static_cast<Outcome>(message[1] - '0'), message.substr(2)};
      default:
        if (notes != nullptr) notes->append(message, 1);
    }
  }
  if (run->timed_out) {
    const double seconds = std::chrono::duration<double>(limit).count();
    return blame(side, concat("ran past the time limit of ", seconds, " s"), Outcome::Inconclusive);
  }
  return blame(side, "crashed (" + run->ending + ")", Outcome::Different);
}

}  // namespace sinter::device
