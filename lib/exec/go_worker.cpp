// Go's own fuzzing worker: `-test.fuzzworker` takes JSON requests on descriptor 3, answers on 4, and finds
// the entry in shared memory on 5. It runs in the real package folder and never reads testdata.

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "fzt/agent/protocol.h"
#include "fzt/base/hash.h"
#include "fzt/exec/channel_internal.h"
#include "fzt/exec/go_internal.h"
#include "fzt/exec/process_internal.h"
#include "fzt/exec/procfs_internal.h"
#include "fzt/exec/runners_internal.h"
#include "fzt/exec/verdict_internal.h"

namespace fzt {
namespace {

using namespace std::chrono_literals;

/// The shared memory starts with a run count, the entry's length, and fields that only mutation uses.
constexpr std::size_t kGoHeaderSize = 40;
/// Just short of the worker's own watchdog, which cannot be turned off.
constexpr Duration kWorkerWatchdog = 9900ms;

std::vector<std::uint32_t> go_features(const std::string& base64) {
  const Bytes counters = from_base64(base64).value_or("");
  std::vector<std::uint32_t> features;
  for (std::size_t edge = 0; edge < counters.size(); ++edge) {
    if (counters[edge] != 0)
      features.push_back(agent::feature_of(edge, static_cast<std::uint8_t>(counters[edge])));
  }
  return features;
}

class GoWorker : public Runner {
 public:
  GoWorker(const Target& target, RunnerOptions options) : target_(target), options_(std::move(options)) {}

  Execution run(ByteView input, const RunLimits& limits) override {
    if (std::optional<Execution> execution = ask_worker(input, limits)) return std::move(*execution);
    if (own_process_ == nullptr) {
      RunnerOptions options = options_;
      options.coverage = false;
      own_process_ = make_go_test_runner(target_, options);
    }
    return own_process_->run(input, limits);
  }

  void warm_up() override {
    if (worker_ == nullptr) worker_ = start_worker(0);
  }

  void reset() override { worker_ = nullptr; }

 private:
  /// Empty if only a process of its own can judge the input: the worker's watchdog hides a deadlock, and
  /// would end a run that is allowed longer.
  std::optional<Execution> ask_worker(ByteView input, const RunLimits& limits) {
    if (input.size() > capacity_ || (limits.isolated && used_)) worker_ = nullptr;
    std::unique_ptr<Process> worker = worker_ != nullptr ? std::move(worker_) : start_worker(input.size());
    used_ = true;
    write_at(memory_, store_uint(0, 8, ByteOrder::little) + store_uint(input.size(), 8, ByteOrder::little),
             0);
    write_at(memory_, input, kGoHeaderSize);

    const Clock::time_point start = Clock::now();
    const Duration limit = std::min(limits.timeout, kWorkerWatchdog);
    send_line(R"({"Fuzz":{"Warmup":true}})");
    Process::Event event = await_line(*worker, start + std::min<Duration>(limit, 500ms));
    if (event == Process::Event::timed_out && limits.want_stack && running_thread(worker->pid()) == 0)
      return std::nullopt;
    if (event == Process::Event::timed_out) event = await_line(*worker, start + limit);
    if (event == Process::Event::timed_out && limits.timeout > 10s) return std::nullopt;
    if (event == Process::Event::timed_out || event == Process::Event::out_of_memory) {
      return worker->stop_at_limit(event, limits.want_stack ? SIGQUIT : 0);
    }

    Execution execution{.output = worker->take_output()};
    if (event == Process::Event::ended) {
      set_end(execution, worker->wait_status());
      if (execution.end == Execution::End::finished) execution.end = Execution::End::left_harness;
      return execution;
    }
    read_reply(execution);
    // The race detector reports each race once per process.
    if (options_.reuse && !contains(execution.output, "WARNING: DATA RACE")) worker_ = std::move(worker);
    return execution;
  }

  /// Makes the reply look like the output of a test process.
  void read_reply(Execution& execution) const {
    const nlohmann::json reply = nlohmann::json::parse(line_, nullptr, false);
    if (!reply.is_object() || !reply.contains("Err") || reply.value("Count", 0) != 1) {
      throw RunnerUnfit("this release of Go answers its driver in an unknown way");
    }
    const auto& failure = reply["Err"].get_ref<const std::string&>();
    if (failure.empty()) {
      if (options_.coverage && reply["CoverageData"].is_string())
        execution.features = go_features(reply["CoverageData"].get_ref<const std::string&>());
      return;
    }
    const bool panicked = contains(failure, " testing.go:") && contains(failure, "runtime/debug.Stack()");
    execution.code = panicked ? 2 : 1;
    execution.output += '\n' + failure;
  }

  void send_line(std::string request) {
    request += '\n';
    line_.clear();
    send(socket_.get(), request.data(), request.size(), MSG_NOSIGNAL);
  }

  Process::Event await_line(Process& worker, Clock::time_point deadline) {
    char buffer[64 << 10];
    while (!line_.ends_with('\n')) {
      const Process::Event event = worker.await(socket_.get(), deadline);
      if (event != Process::Event::message) return event;
      const ssize_t got = read(socket_.get(), buffer, sizeof buffer);
      if (got <= 0) return worker.await(-1, deadline);
      line_.append(buffer, got);
    }
    return Process::Event::message;
  }

  std::unique_ptr<Process> start_worker(std::size_t input_size) {
    capacity_ = std::max<std::size_t>(2 * input_size, 1 << 20);
    used_ = false;
    memory_ = memory_file(kGoHeaderSize + capacity_);
    SocketPair channel(SOCK_STREAM);
    Launch launch = go_launch(target_,
                              {"-test.fuzzworker", fmt::format("-test.fuzz=^{}$", target_.go_fuzz),
                               "-test.fuzzcachedir=" + scratch_.path()},
                              scratch_.path());
    launch.descriptors = {channel.theirs.get(), channel.theirs.get(), memory_.get()};
    auto worker = std::make_unique<Process>(launch, options_);
    socket_ = std::move(channel.ours);
    send_line(R"({"Ping":{}})");
    worker->start();
    if (await_line(*worker, Clock::now() + kStartUpLimit) != Process::Event::message) {
      throw RunnerUnfit("the test binary did not start as a worker");
    }
    worker->take_output();
    return worker;
  }

  const Target& target_;
  RunnerOptions options_;
  TempFolder scratch_;
  Descriptor memory_;
  std::size_t capacity_ = 0;
  Descriptor socket_;
  std::string line_;
  std::unique_ptr<Process> worker_;
  bool used_ = false;
  std::unique_ptr<Runner> own_process_;
};

}  // namespace

std::unique_ptr<Runner> make_go_worker(const Target& target, const RunnerOptions& options) {
  return std::make_unique<GoWorker>(target, options);
}

}  // namespace fzt
