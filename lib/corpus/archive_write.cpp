#include <fcntl.h>
#include <sys/stat.h>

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

}  // namespace

/// libzip reads every member when the archive is closed, so until then they wait in a file, not in memory.
struct ZipWriter::State {
  explicit State(const std::string& destination)
      : path(destination),
        folder(fs::absolute(path).parent_path()),
        spool_path(folder / "members"),
        spool(open(spool_path.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, 0600)),
        archive(open_zip(folder / "draft.zip", ZIP_CREATE, path)) {
    if (!spool) throw_errno(path);
  }

  std::string path;
  TempFolder folder;
  std::string spool_path;
  Descriptor spool;
  std::uint64_t spooled = 0;
  ZipHandle archive;
};

ZipWriter::ZipWriter(const std::string& path) : state_(std::make_unique<State>(path)) {}
ZipWriter::~ZipWriter() = default;

void ZipWriter::add(const std::string& name, ByteView contents) {
  zip_t* const archive = state_->archive.get();
  write_all(state_->spool.get(), contents, state_->path);
  // To libzip, a length of zero means the rest of the file.
  zip_source_t* const source = contents.empty() ? zip_source_buffer(archive, nullptr, 0, 0)
                                                : zip_source_file(archive, state_->spool_path.c_str(),
                                                                  state_->spooled, contents.size());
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
    if (monitor.stopped()) throw Interrupted();
    throw_zip_error(archive, state_->path);
  }
  const std::string draft = state_->folder / "draft.zip";
  if (move_unless_exists(draft, state_->path)) return Created::fresh;
  return have_same_contents(draft, state_->path) ? Created::same_exists : Created::different_exists;
}

}  // namespace fzt
