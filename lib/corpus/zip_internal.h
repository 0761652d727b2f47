#pragma once

#include <zip.h>

#include <memory>
#include <string>

#include "fzt/base/error.h"

namespace fzt {

using ZipHandle = std::unique_ptr<zip_t, void (*)(zip_t*)>;

[[noreturn]] inline void throw_zip_error(zip_t* archive, const std::string& subject) {
  throw Error(subject + ": " + zip_strerror(archive));
}

inline ZipHandle open_zip(const std::string& path, int flags, const std::string& subject) {
  int code = 0;
  ZipHandle archive(zip_open(path.c_str(), flags, &code), zip_discard);
  if (archive) return archive;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string reason = zip_error_strerror(&error);
  zip_error_fini(&error);
  throw Error(subject + ": " + reason);
}

}  // namespace fzt
