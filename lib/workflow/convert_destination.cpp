#include <fmt/core.h>

#include <algorithm>

#include "fzt/base/file.h"
#include "fzt/base/parallel.h"
#include "fzt/corpus/archive.h"
#include "fzt/formats/formats.h"
#include "fzt/workflow/convert_destination_internal.h"

namespace fzt {
namespace {

using ConvertStatus = ConvertedInput::Status;

std::string name_is_taken(const std::string& path) {
  return path + ": exists with other contents, and fzt replaces no file";
}

void make_parent_folder(const std::string& path) {
  if (!fs::exists(folder_of(path))) make_folder(folder_of(path));
  require_writable(path);
}

/// Gives the files of a folder or a zip file their engine's names.
class Namer {
 public:
  Namer(const Format& format, bool portable) : format_(format), portable_(portable) {}

  void continue_after(std::string_view name) { next_ = std::max(next_, format_.number_after(name)); }
  std::size_t take_numbers(std::size_t count) { return std::exchange(next_, next_ + count); }
  bool is_numbered(std::string_view name) const { return format_.number_after(name) > 0; }

  std::string name(const EncodedInput& item, std::size_t number) const {
    return format_.file_name(item.bytes, {number, base_name(item.record->input), portable_});
  }

 private:
  const Format& format_;
  bool portable_;
  std::size_t next_ = 0;
};

class FolderDestination : public Destination {
 public:
  FolderDestination(const ConvertOptions& options, const Format& format, const Monitor& monitor)
      : folder_(as_folder(options.output)), namer_(format, options.portable_names), jobs_(options.run.jobs) {
    make_folder(options.output);
    std::vector<Input> files = read_folder(folder_).files;
    std::vector<std::optional<Fingerprint>> prints(files.size());
    parallel_for(files.size(), jobs_, [&](std::size_t i, unsigned) {
      monitor.throw_if_stopped();
      prints[i] = fingerprint_as_written(files[i], format);
    });
    present_.reserve(files.size());
    for (std::size_t i = 0; i < files.size(); ++i) {
      namer_.continue_after(base_name(files[i].path));
      present_.push_back({.output = std::move(files[i].path), .status = ConvertStatus::present});
      if (const auto print = prints[i]) held_.emplace(*print, &present_.back());
    }
  }

 private:
  /// Equal values can be spelled in several ways, as by two releases of Go.
  static std::optional<Fingerprint> fingerprint_as_written(const Input& file, const Format& format) {
    if (is_litter(base_name(file.path))) return std::nullopt;
    try {
      const Entry entry = decode_entry(file, read_input(file), {.format = &format});
      return fingerprint_of(encode_like(entry, entry.values));
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  void write(std::span<EncodedInput* const> fresh) override {
    const std::size_t first = namer_.take_numbers(fresh.size());
    parallel_for(fresh.size(), jobs_, [&](std::size_t i, unsigned) { create(*fresh[i], first + i); });
    for (EncodedInput* item : fresh) {
      ConvertedInput& record = *item->record;
      // Another run is filling the same folder.
      while (!record.converted() && namer_.is_numbered(base_name(record.output)))
        create(*item, namer_.take_numbers(1));
      if (!record.converted())
        record.output = fmt::format("{}: {}", record.input, name_is_taken(record.output));
    }
  }

  void create(const EncodedInput& item, std::size_t number) const {
    item.record->output = folder_ + namer_.name(item, number);
    const Created created = create_file(item.record->output, item.bytes);
    item.record->status = created == Created::fresh         ? ConvertStatus::written
                          : created == Created::same_exists ? ConvertStatus::present
                                                            : ConvertStatus::failed;
  }

  std::string folder_;
  Namer namer_;
  unsigned jobs_;
  std::vector<ConvertedInput> present_;
};

/// One file that is written when all its parts are known.
class WholeDestination : public Destination {
 public:
  explicit WholeDestination(std::string path) : path_(std::move(path)) { make_parent_folder(path_); }

  void finish() override {
    const Created created = create();
    if (created == Created::different_exists) throw Error(name_is_taken(path_));
    if (created == Created::same_exists) {
      for (ConvertedInput* record : records_) record->status = ConvertStatus::present;
    }
  }

 protected:
  /// Returns what to call the part.
  virtual std::string append(EncodedInput& item) = 0;
  virtual Created create() = 0;

  const std::string& path() const { return path_; }

 private:
  void write(std::span<EncodedInput* const> fresh) override {
    for (EncodedInput* item : fresh) {
      item->record->output = append(*item);
      item->record->status = ConvertStatus::written;
      records_.push_back(item->record);
    }
  }

  std::string path_;
  std::vector<ConvertedInput*> records_;
};

class ZipDestination : public WholeDestination {
 public:
  ZipDestination(const ConvertOptions& options, const Format& format, const Monitor& monitor)
      : WholeDestination(options.output),
        zip_(options.output),
        namer_(format, options.portable_names),
        monitor_(monitor) {}

 private:
  std::string append(EncodedInput& item) override {
    const std::string name = namer_.name(item, namer_.take_numbers(1));
    zip_.add(name, item.bytes);
    return path() + '/' + name;
  }
  Created create() override { return zip_.finish(monitor_); }

  ZipWriter zip_;
  Namer namer_;
  const Monitor& monitor_;
};

class FileDestination : public WholeDestination {
 public:
  using WholeDestination::WholeDestination;

 private:
  std::string append(EncodedInput& item) override {
    contents_ = contents_.empty() ? std::move(item.bytes) : std::move(contents_) + item.bytes;
    return path();
  }
  Created create() override {
    if (!fs::is_other(path())) return create_file(path(), contents_);
    write_file(path(), contents_);
    return Created::fresh;
  }

  Bytes contents_;
};

class PrintedDestination : public Destination {
 public:
  explicit PrintedDestination(std::function<void(ByteView)> print) : print_(std::move(print)) {}

 private:
  void write(std::span<EncodedInput* const> fresh) override {
    for (const EncodedInput* item : fresh) {
      print_(item->bytes);
      item->record->status = ConvertStatus::written;
    }
  }

  std::function<void(ByteView)> print_;
};

}  // namespace

void Destination::add(std::span<EncodedInput> batch) {
  std::vector<EncodedInput*> fresh;
  std::vector<std::pair<ConvertedInput*, const ConvertedInput*>> repeats;
  for (EncodedInput& item : batch) {
    const auto [holder, is_new] = held_.emplace(item.fingerprint, item.record);
    if (is_new) {
      fresh.push_back(&item);
    } else {
      repeats.emplace_back(item.record, holder->second);
    }
  }
  write(fresh);
  for (const auto& [record, holder] : repeats) {
    record->output = holder->output;
    record->status = holder->status == ConvertStatus::written ? ConvertStatus::duplicate : holder->status;
  }
}

std::unique_ptr<Destination> open_destination(const ConvertOptions& options, const Format* format,
                                              bool one_file, const Monitor& monitor) {
  const std::string& path = options.output;
  if (path.empty()) return std::make_unique<PrintedDestination>(options.print);
  if (format == nullptr) return std::make_unique<FileDestination>(path);
  std::error_code ignored;
  const bool folder = path.ends_with('/') || fs::is_directory(path, ignored) || is_go_corpus_folder(path);
  if (!folder && is_zip_name(path)) return std::make_unique<ZipDestination>(options, *format, monitor);
  if (!folder && one_file) return std::make_unique<FileDestination>(path);
  return std::make_unique<FolderDestination>(options, *format, monitor);
}

}  // namespace fzt
