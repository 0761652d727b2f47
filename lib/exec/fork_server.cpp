// libfzt's side of the agent's fork server, at the harness or before main.

#include <sys/mman.h>

#include "fzt/agent/protocol.h"
#include "fzt/agent/raw.h"
#include "fzt/exec/channel_internal.h"
#include "fzt/exec/process_internal.h"
#include "fzt/exec/procfs_internal.h"
#include "fzt/exec/runners_internal.h"
#include "fzt/exec/verdict_internal.h"
#include "fzt/symbolize/elf.h"

namespace fzt {
namespace {

static_assert(kFeatureClassBits == agent::kClassBits);

struct Unmap {
  void operator()(agent::Shared* shared) const { munmap(shared, sizeof *shared); }
};

class ForkServer : public Runner {
 public:
  ForkServer(RunnerKind kind, const Target& target, RunnerOptions options)
      : at_harness_(kind == RunnerKind::harness),
        target_(target),
        options_(std::move(options)),
        input_(options_.input_suffix) {}

  Execution run(ByteView input, const RunLimits& limits) override {
    if (const std::string_view why = at_harness_ ? "" : refusal_of(target_, input); !why.empty()) {
      return {.end = Execution::End::not_run, .output = std::string(why)};
    }
    warm_up();
    if (limits.isolated) reset();
    const bool reuse = options_.reuse && !limits.isolated;
    // Until the run has ended in good order, the server is not kept.
    std::unique_ptr<Process> server = std::move(server_);
    if (at_harness_) {
      if (target_.max_length != 0) input = input.substr(0, target_.max_length);
      write_at(memory_, input, sizeof(agent::Shared));
    } else {
      input_.write(input);
    }
    agent::send_message(
        socket_.get(),
        agent::Request{.size = input.size(), .reuse = reuse, .check_leaks = limits.check_leaks});

    const Process::Event event = at_harness_
                                     ? server->await(socket_.get(), Clock::now() + limits.timeout)
                                     : server->await_command(socket_.get(), target_, input_, limits.timeout);
    agent::Reply reply{};
    Execution execution;
    if (event == Process::Event::timed_out || event == Process::Event::out_of_memory) {
      execution =
          server->stop_at_limit(event, limits.want_stack ? agent::kSampleSignal : 0, socket_.get(), 1);
    } else if (event == Process::Event::ended || !agent::receive_message(socket_.get(), reply)) {
      throw RunnerUnfit("the target ended its fork server");
    } else {
      execution = outcome_of(reply);
      execution.output = server->take_output();
      server_ = std::move(server);
      child_stays_ = reuse && reply.event == agent::Reply::passed;
      // UBSan reports each place once per process.
      if (contains(execution.output, agent::kFrameMark)) reset();
    }
    if (!at_harness_) check_command_run(execution, target_, input_);
    return execution;
  }

  void warm_up() override {
    if (server_ == nullptr) server_ = start_server();
  }

  void reset() override {
    if (std::exchange(child_stays_, false))
      agent::send_message(socket_.get(), agent::Request{.retire = true});
  }

 private:
  Execution outcome_of(const agent::Reply& reply) const {
    Execution execution;
    if (reply.event == agent::Reply::ended) set_end(execution, reply.status);
    if (reply.stage == agent::Shared::idle)
      throw RunnerUnfit("a forked child ended before it took its input");
    if (execution.end == Execution::End::finished && at_harness_ && reply.stage == agent::Shared::running &&
        target_.driver != Driver::none && execution.code != agent::kSanitizerExitCode) {
      execution.end = Execution::End::left_harness;
    }
    if (options_.coverage) {
      const std::size_t count = std::min<std::size_t>(shared_->feature_count, std::size(shared_->features));
      execution.features.assign(shared_->features, shared_->features + count);
    }
    return execution;
  }

  void share_settings() {
    memory_ = memory_file(sizeof(agent::Shared));
    void* address =
        mmap(nullptr, sizeof(agent::Shared), PROT_READ | PROT_WRITE, MAP_SHARED, memory_.get(), 0);
    if (address == MAP_FAILED) throw_errno("cannot share memory with the target");
    shared_.reset(static_cast<agent::Shared*>(address));
    shared_->harness = at_harness_ ? target_.harness : 0;
    shared_->initialize = at_harness_ ? target_.initialize : 0;
    shared_->malloc_limit = malloc_limit_of(target_, options_);
    shared_->exit_is_failure = target_.driver != Driver::none;
    shared_->input_is_const = target_.driver == Driver::libfuzzer;
    shared_->input_on_stdin = reads_standard_input(target_);
    shared_->coverage = options_.coverage;
    shared_->afl_map = target_.afl_instrumented;
    input_.path().copy(shared_->input_path, sizeof shared_->input_path - 1);
  }

  /// libFuzzer's counters are a section in each instrumented module.
  void share_counters(pid_t server) {
    for (const MappedFile& file : mapped_files(server)) {
      const auto elf = ElfFile::open(file.path);
      const auto counters = elf != nullptr ? elf->section("__sancov_cntrs") : std::nullopt;
      if (counters && shared_->counter_ranges < std::size(shared_->counters)) {
        shared_->counters[shared_->counter_ranges++] = {
            file.address - elf->first_address() + counters->address, counters->contents.size()};
      }
    }
  }

  std::unique_ptr<Process> start_server() {
    share_settings();
    SocketPair channel(SOCK_SEQPACKET);
    Launch launch = native_launch(target_, input_, options_, agent::kServe);
    launch.descriptors = {channel.theirs.get(), memory_.get()};
    if (at_harness_) launch.standard_input = "/dev/null";
    input_.write({});
    auto server = std::make_unique<Process>(launch, options_);
    socket_ = std::move(channel.ours);
    child_stays_ = false;
    server->start();

    agent::Reply hello{};
    const bool spoke =
        server->await(socket_.get(), Clock::now() + kStartUpLimit) == Process::Event::message &&
        agent::receive_message(socket_.get(), hello);
    const std::string output = server->take_output();
    if (!spoke) throw RunnerUnfit("the target did not get as far as the fork");
    if (hello.event != agent::Reply::ready)
      throw RunnerUnfit("the target starts threads or processes before the fork");
    if (contains(output, agent::kFrameMark)) throw RunnerUnfit("the target reports an error before the fork");
    if (options_.coverage) share_counters(server->pid());
    return server;
  }

  bool at_harness_;
  const Target& target_;
  RunnerOptions options_;
  InputFile input_;
  Descriptor memory_;
  std::unique_ptr<agent::Shared, Unmap> shared_;
  Descriptor socket_;
  std::unique_ptr<Process> server_;
  bool child_stays_ = false;
};

}  // namespace

std::unique_ptr<Runner> make_fork_server(RunnerKind kind, const Target& target,
                                         const RunnerOptions& options) {
  return std::make_unique<ForkServer>(kind, target, options);
}

}  // namespace fzt
