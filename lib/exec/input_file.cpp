#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "fzt/base/error.h"
#include "fzt/exec/input_file_internal.h"

namespace fzt {
namespace {

/// Reads are seen through the file's access time, so the folder must be on a file system that keeps it.
std::string scratch_parent() {
  const std::string usual = system_temp_folder();
  struct statvfs info {};
  const bool keeps_times = statvfs(usual.c_str(), &info) != 0 || (info.f_flag & ST_NOATIME) == 0;
  return keeps_times || access("/dev/shm", W_OK) != 0 ? usual : "/dev/shm";
}

}  // namespace

InputFile::InputFile(const std::string& suffix)
    : folder_(scratch_parent()), path_(folder_ / ("input" + suffix)) {
  write({});
}

void InputFile::write(ByteView input) {
  unlink(path_.c_str());
  file_ = Descriptor(open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!file_) throw_errno(path_);
  write_all(file_.get(), input, path_);
  const timespec never_read[] = {{0, 0}, {0, UTIME_OMIT}};
  futimens(file_.get(), never_read);
}

bool InputFile::was_read() const {
  struct stat info {};
  struct statvfs system {};
  return fstat(file_.get(), &info) != 0 || info.st_atime != 0 ||
         (fstatvfs(file_.get(), &system) == 0 && (system.f_flag & ST_NOATIME) != 0);
}

Duration InputFile::time_since_read() const {
  struct stat info {};
  if (!was_read() || fstat(file_.get(), &info) != 0) return {};
  return std::chrono::duration_cast<Duration>(std::chrono::system_clock::now().time_since_epoch()) -
         duration_of(info.st_atim);
}

}  // namespace fzt
