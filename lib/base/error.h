#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>

namespace fzt {

/// fzt could not do the job. The message is one line for the user: the file, then the cause.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown by work that was asked to stop and has no partial result to give.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// Throws "SUBJECT: reason" for a failed system call.
[[noreturn]] inline void throw_errno(std::string_view subject, int code = errno) {
  throw Error(std::string(subject) + ": " + std::generic_category().message(code));
}

}  // namespace fzt
