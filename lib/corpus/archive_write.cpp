#include <fcntl.h>
#include <sys/stat.h>

#include <deque>
#include <fstream>

#include "fzt/base/descriptor.h"
#include "fzt/corpus/archive.h"
#include "zip_internal.h"

namespace fzt {
namespace {

bool have_same_contents(const std::string& a, const std::string& b) {
  std::ifstream first(a, std::ios::binary);
  std::ifstream second(b, std::ios::binary);
  using Reader = std::istreambuf_iterator<char>;
  return fs::is_regular_file(b) && std::equal(Reader(first), Reader(), Reader(second), Reader());
}

/// A member's bytes in the spool file. libzip's own file source would open and stat the file for each
/// member, and takes far more memory.
struct SpooledMember {
  int spool = -1;
  std::uint64_t start = 0, size = 0, position = 0;
};

zip_int64_t serve_member(void* state, void* data, zip_uint64_t length, zip_source_cmd_t command) {
  SpooledMember& member = *static_cast<SpooledMember*>(state);
  switch (command) {
    case ZIP_SOURCE_SUPPORTS:
      return ZIP_SOURCE_SUPPORTS_READABLE;
    case ZIP_SOURCE_OPEN:
      member.position = 0;
      return 0;
    case ZIP_SOURCE_READ: {
      const ssize_t got = pread(member.spool, data, std::min(length, member.size - member.position),
                                member.start + member.position);
      if (got > 0) member.position += got;
      return got;
    }
    case ZIP_SOURCE_STAT:
      static_cast<zip_stat_t*>(data)->size = member.size;
      static_cast<zip_stat_t*>(data)->valid |= ZIP_STAT_SIZE;
      return sizeof(zip_stat_t);
    case ZIP_SOURCE_ERROR: {
      const zip_error_t error = {.zip_err = ZIP_ER_READ, .sys_err = EIO};
      return zip_error_to_data(&error, data, length);
    }
    default:
      return 0;
  }
}

}  // namespace

/// libzip reads every member when the archive is closed, so until then they wait in a file, not in memory.
struct ZipWriter::State {
  explicit State(const std::string& destination)
      : path(destination),
        folder(folder_of(path)),
        spool(open((folder / "members").c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0600)),
        archive(open_zip(folder / "draft.zip", ZIP_CREATE, path)) {
    if (!spool) throw_errno(path);
  }

  std::string path;
  TempFolder folder;
  Descriptor spool;
  std::uint64_t spooled = 0;
  std::deque<SpooledMember> members;
  ZipHandle archive;
};

ZipWriter::ZipWriter(const std::string& path) : state_(std::make_unique<State>(path)) {}
ZipWriter::~ZipWriter() = default;

void ZipWriter::add(const std::string& name, ByteView contents) {
  zip_t* const archive = state_->archive.get();
  write_all(state_->spool.get(), contents, state_->path);
  state_->members.push_back({state_->spool.get(), state_->spooled, contents.size()});
  zip_source_t* const source = zip_source_function(archive, serve_member, &state_->members.back());
  state_->spooled += contents.size();
  const zip_int64_t member = source == nullptr ? -1 : zip_file_add(archive, name.c_str(), source, 0);
  if (member < 0) {
    zip_source_free(source);
    throw_zip_error(archive, state_->path);
  }
  constexpr zip_uint16_t first_day_of_1980 = 1 << 5 | 1;
  constexpr std::size_t worth_deflating = 1024;
  constexpr zip_uint32_t fastest = 1;
  if (zip_file_set_dostime(archive, member, 0, first_day_of_1980, 0) != 0 ||
      zip_file_set_external_attributes(archive, member, 0, ZIP_OPSYS_UNIX, (S_IFREG | 0644U) << 16) != 0 ||
      zip_set_file_compression(
          archive, member, contents.size() < worth_deflating ? ZIP_CM_STORE : ZIP_CM_DEFLATE, fastest) != 0) {
    throw_zip_error(archive, state_->path);
  }
}

Created ZipWriter::finish(const Monitor& monitor) {
  const auto cancel = [](zip_t*, void* watcher) {
    return static_cast<const Monitor*>(watcher)->stopped() ? 1 : 0;
  };
  zip_register_cancel_callback_with_state(state_->archive.get(), cancel, nullptr,
                                          const_cast<Monitor*>(&monitor));
  zip_t* const archive = state_->archive.release();
  if (zip_close(archive) != 0) {
    state_->archive.reset(archive);
    monitor.throw_if_stopped();
    throw_zip_error(archive, state_->path);
  }
  const std::string draft = state_->folder / "draft.zip";
  if (move_unless_exists(draft, state_->path)) return Created::fresh;
  return have_same_contents(draft, state_->path) ? Created::same_exists : Created::different_exists;
}

}  // namespace fzt
